import os
import time

import pytest
from diskcache import Cache
from typer.testing import CliRunner

from filmgrammar.cli.main import app
from filmgrammar.work import memo, step, upkeep
from filmgrammar.work.code import files_used, source_of
from filmgrammar.work.memo import content_digest, key_of, open_memo, remembered
from toy_steps import Shout, shout


def write(path):
    path.write_text("whole")


def test_an_entry_is_made_once_and_again_when_damaged():
    entry, made = remembered(key_of("damage"), write)
    assert (made, remembered(key_of("damage"), write)[1]) == (True, False)
    entry.write_text("wh")
    assert remembered(key_of("damage"), write)[1]
    assert entry.read_text() == "whole"


def test_an_interrupted_entry_is_no_result():
    def half(path):
        path.write_text("wh")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        remembered(key_of("interrupt"), half)
    assert remembered(key_of("interrupt"), write)[0].read_text() == "whole"


def test_a_digest_follows_the_content_and_not_the_name(tmp_path):
    for name in "ab":
        write(tmp_path / name)
    assert content_digest(tmp_path / "a") == content_digest(tmp_path / "b")
    (tmp_path / "b").write_text("changed")
    assert content_digest(tmp_path / "a") != content_digest(tmp_path / "b")


def test_used_code_is_found_through_other_modules():
    used = files_used(source_of("filmgrammar.frames.extract"))
    assert source_of("filmgrammar.video.reader") in used
    assert source_of("filmgrammar.network.lwsrnet") not in used


def test_imports_count_in_every_form(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import filmgrammar.timecode as tc\r\ndef f():\n    from filmgrammar import (\n"
        "        classes,\n    )\n    from filmgrammar.modalities import entries  # sheet\n"
    )
    used = files_used(script)
    for module in ("timecode", "classes", "modalities.entries.camera", "modalities.camera.path"):
        assert source_of(f"filmgrammar.{module}") in used
    assert source_of("filmgrammar.sheet") not in used


@pytest.fixture
def reads(monkeypatch):
    """The names of the files that are read for their digest."""
    names, read = [], memo.read_digest
    for module in (memo, step):
        monkeypatch.setattr(module, "read_digest", lambda p: names.append(p.name) or read(p))
    return names


def test_a_film_is_read_for_its_digest_once_a_version(tmp_path, reads, monkeypatch):
    monkeypatch.setattr(memo, "SETTLED_NS", -1)
    toy, film = Shout(tmp_path / "log"), tmp_path / "film"
    film.write_text("a" * memo.SMALL)
    assert [len(shout(toy, [film]).worked_on) for _ in range(3)] == [1, 0, 0]
    assert reads.count("film") == 1
    film = film.rename(tmp_path / "renamed")
    assert [len(shout(toy, [film]).worked_on) for _ in range(2)] == [0, 0]
    assert reads.count("renamed") == 1

    before = film.stat()
    while film.stat().st_ctime_ns == before.st_ctime_ns:
        film.write_text("b" * memo.SMALL)
    os.utime(film, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert set(shout(toy, [film]).results["renamed"]) == {"B"}


def test_a_file_just_written_is_not_trusted_by_its_times(tmp_path, reads, monkeypatch):
    monkeypatch.setattr(memo, "SETTLED_NS", 10**15)
    (tmp_path / "film").write_text("a" * memo.SMALL)
    assert content_digest(tmp_path / "film") == content_digest(tmp_path / "film")
    assert reads == ["film", "film"]


def test_a_refused_film_is_not_read_for_its_digest(tmp_path, reads):
    (tmp_path / "film").write_bytes(b"\xff" * memo.SMALL)
    assert shout(Shout(tmp_path / "log"), [tmp_path / "film", tmp_path / "none"]).faults
    assert reads == []


def fill(*names, age_s=0):
    """Entries of 100 kB, each used a second after the one before."""
    with open_memo() as opened:
        for number, name in enumerate(names):
            (draft := opened.draft()).write_bytes(bytes(100_000))
            entry = opened.keep(key_of(name), draft)
            for file in entry.parent.glob(f"{entry.name}*"):
                os.utime(file, (time.time() - age_s + number,) * 2)


def kept(names):
    return "".join(name for name in names if memo.Memo().find(key_of(name)))


def test_the_least_recently_used_goes_first(monkeypatch):
    monkeypatch.setenv("FILMGRAMMAR_MEMO_GB", "0.0005")
    fill(*"abcd", age_s=100)
    assert kept("a") == "a"
    fill("e")
    assert kept("abcde") == "acde"


def test_a_memo_under_its_limit_is_not_scanned(monkeypatch):
    monkeypatch.setattr(upkeep, "entries", None)
    fill(*"ab")
    assert kept("ab") == "ab"


def test_what_a_running_job_uses_outlasts_any_limit(monkeypatch):
    fill(*"ab", age_s=100)
    monkeypatch.setenv("FILMGRAMMAR_MEMO_GB", "0")
    with open_memo() as running:
        entry, draft = running.find(key_of("a")), running.draft()
        draft.write_text("half")
        fill("c")
        assert "in use" in CliRunner().invoke(app, ["memo", "--clear"]).stderr
        assert (entry.exists(), draft.exists(), kept("b")) == (True, True, "")
    assert kept("abc") == ""


def test_the_command_shows_the_memo_and_clears_only_what_is_ours(cache):
    assert "0 bytes" in CliRunner().invoke(app, ["memo", "--clear"]).stdout
    assert not cache.exists()
    fill(*"ab")
    others = [
        "notes.txt",
        "review/journal",
        "training/my.pt",
        "memo/ab/thesis.txt",
        "memo/runs/my.lock",
    ]
    for file in (cache / name for name in [*others, f"memo/ab/{key_of('elsewhere')}"]):
        file.parent.mkdir(exist_ok=True)
        file.write_text("mine")
    (cache / f"training/{key_of('killed')}.pt").write_text("ours")
    shown = CliRunner().invoke(app, ["memo"]).stdout
    assert ("213.0 kB" in shown, "1 unfinished training" in shown) == (True, True)
    assert "0 bytes" in CliRunner().invoke(app, ["memo", "--clear"]).stdout
    assert [file.read_text() for file in cache.rglob("*") if file.is_file()].count("mine") == 6
    assert len(list(cache.glob("training/*"))) == 1
    assert kept("ab") == ""


def test_the_command_shows_and_clears_the_outputs_of_frozen_baselines(cache):
    with Cache(str(cache / "frozen")) as outputs:
        outputs["picture"] = bytes(10**6)
    (cache / "frozen/peas.txt").write_text("mine")
    assert "frozen baselines, 1.0 MB" in CliRunner().invoke(app, ["memo"]).stdout
    assert "frozen" not in CliRunner().invoke(app, ["memo", "--clear"]).stdout.partition("\n")[2]
    assert not list(cache.rglob("*.val"))
    assert (cache / "frozen/peas.txt").is_file()


def test_a_memo_that_cannot_be_written_costs_only_the_remembering(tmp_path, cache, capsys):
    cache.write_text("a file")
    (tmp_path / "film").write_text("a")
    assert shout(Shout(tmp_path / "log"), [tmp_path / "film"]).results == {"film": "A"}
    assert "nothing is remembered" in capsys.readouterr().err
