import os
import subprocess
import sys
import time

import cv2
import httpx
import numpy as np
import pytest
from fastapi.testclient import TestClient

from filmgrammar.errors import InputError
from filmgrammar.review.choose import choose_setup
from filmgrammar.review.prepare import prepare_films
from filmgrammar.review.server import listen, make_app
from filmgrammar.video.discover import Film

TOP = "start,end,scale,movement,left_out\n"


@pytest.fixture
def connect(open_desk):
    return lambda **options: TestClient(make_app(open_desk(**options)), "http://127.0.0.1")


def post(client, path, **body):
    identity = client.get("/api/study").json()["identity"]
    return client.post(f"/api/{path}", json={"identity": identity} | body)


def label(client, shot, before=None, **after):
    change = {"film": "a", "shot": shot, "before": before or {}, "after": after}
    return post(client, "label", changes=[change])


def view(client):
    client.get("/api/changes")
    return post(client, "films", films=["a"]).json()[0]


def test_every_picture_is_the_frame_that_was_asked_for(connect):
    client = connect()
    key = view(client)["pictures"]

    def numbers(path, split):
        jpeg = np.frombuffer(client.get(f"/pictures/{key}/{path}").content, np.uint8)
        return [(f[6] > 128).sum() for f in split(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))]

    assert numbers("chunk/3", lambda all_: np.vsplit(all_, 12)) == list(range(36, 48))
    assert numbers("chunk/8", lambda all_: np.vsplit(all_, 12)) == [96, 97, 98] + [99] * 9
    assert numbers("strip/25/96", lambda all_: np.hsplit(all_, 8)) == list(range(25, 96, 10))
    for path in (f"{key}/chunk/9", f"{key}/chunk/-1", f"{key}/strip/0/101", "other/chunk/0"):
        assert client.get(f"/pictures/{path}").status_code == 404
    assert client.get("/%2e%2e/server.py").status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "films.example"},
        {"Origin": "http://films.example"},
        {"Origin": "http://127.0.0.1:9"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_are_turned_away(connect, headers):
    client = connect()
    assert client.get("/api/study", headers=headers).status_code == 403
    assert client.post("/api/films", json={"films": ["a"]}, headers=headers).status_code == 403


def test_only_loopback_and_only_small_json(connect):
    with listen(0) as listener:
        host, port = listener.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(InputError, match="another --port"):
            listen(port)
    client = connect()
    assert client.post("/api/films", content='{"films": ["a"]}').status_code == 415
    assert post(client, "films", films=["a" * 2_000_000]).status_code == 413


def test_two_servers_and_stale_tabs_never_overwrite_each_other(connect, tmp_path):
    first, second = connect(), connect()
    assert label(first, [0, 25], scale="CU").is_success
    assert label(second, [25, 50], scale="LS").is_success
    assert label(second, [0, 25], scale="MS").status_code == 409
    assert post(first, "mend", film="a", remove=[75], add={}).is_success
    assert label(second, [50, 75], scale="MS").status_code == 409
    assert label(second, [50, 100], scale="XL").status_code == 400
    assert label(second, [50, 100], left_out="=1+1").status_code == 400
    assert post(first, "mend", film="a", remove=[], add={}, identity="other").status_code == 400
    assert (tmp_path / "labels/a.csv").read_text() == TOP + "0.000,1.000,CU,,\n1.000,2.000,LS,,\n"


@pytest.mark.parametrize(("restore", "scale"), [(True, "LS"), (False, None)])
def test_a_spreadsheet_that_saves_an_older_copy(connect, tmp_path, restore, scale):
    client = connect()
    label(client, [0, 25], scale="CU")
    label(client, [25, 50], scale="LS")
    (tmp_path / "labels/a.csv").write_text("start;end;scale;note\n0;1;MS;mine\n")
    client = connect()  # and the server was restarted too
    assert view(client)["undone"] == 1
    post(client, "restore", restore=restore)
    film = view(client)
    assert [shot["label"]["scale"] for shot in film["shots"][:2]] == ["MS", scale]
    assert film["undone"] == 0
    assert "0;1;MS;mine\n" in (tmp_path / "labels/a.csv").read_text()


def test_rounds_are_blind_and_the_leader_sees_their_agreement(connect, tmp_path):
    for name, scales in {"anna": "CU CU LS LS", "ben": "CU LS LS LS"}.items():
        client = connect(round=name, guesser=None)
        shots = view(client)["shots"]
        assert "CU" not in str(shots)
        assert client.get("/api/agreement").json() == []
        for shot, scale in zip(shots, scales.split(), strict=True):
            label(client, [shot["start"], shot["end"]], scale=scale, movement="pan")
    leader = connect(settle=True)
    assert [shot["open"] for shot in view(leader)["shots"]] == [
        {},
        {"scale": "rounds differ"},
        {},
        {},
    ]
    figures = [(f["task"], f["agreement"], f["kappa"]) for f in leader.get("/api/agreement").json()]
    assert figures == [("scale", 0.75, 0.5), ("movement", 1, None)]


def test_a_bad_film_costs_no_other_and_mended_shots_get_guesses(open_desk, film, tmp_path):
    (tmp_path / "bad.mp4").write_text("junk")
    desk = open_desk(films=[Film("bad", tmp_path / "bad.mp4"), film])
    assert desk.status == {"bad": "failed", "a": "ready"}
    assert "bad.mp4" in desk.notes["bad"]
    desk.mend("a", [], {10: "cut"})
    prepare_films(desk)
    assert desk.reels["a"].guesses[10, 25]["scale_confidence"] == 0.85


@pytest.mark.parametrize(
    ("options", "cause"),
    [({}, "no films to review"), ({"settle": True}, "no rounds to settle")],
)
def test_what_the_command_refuses(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        choose_setup([], **options)


def test_a_killed_server_has_lost_nothing(film, tmp_path):
    command = [sys.executable, "-c", "from filmgrammar.cli.main import main; main()", "review"]
    command += [os.fspath(film.path), "--round", "anna", "--blind", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            client = httpx.Client(
                base_url=server.stdout.readline().strip(), timeout=60, trust_env=False
            )
            while (status := client.get("/api/changes").json()["films"][0]["status"]) != "ready":
                assert status != "failed"
                time.sleep(0.2)
            assert label(client, [0, view(client)["shots"][0]["end"]], scale="CU").is_success
        finally:
            server.kill()
    assert (tmp_path / "labels/rounds/anna/a.csv").read_text().endswith(",CU,,\n")
