import signal
import threading

import pytest
from typer.testing import CliRunner

from filmgrammar.cli.main import app
from filmgrammar.errors import InputError
from filmgrammar.params.shots import ShotsParams
from filmgrammar.shots.detect import detect_shots
from filmgrammar.shots.saved import read_table
from filmgrammar.video.convert import Converter
from filmgrammar.video.discover import Film
from made_films import cut_short, encode, shots


def run(*arguments):
    return CliRunner().invoke(app, ["shots", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def film(tmp_path):
    return encode(tmp_path / "good.mp4", shots(30, 30))


def test_command_writes_what_the_library_finds(tmp_path, film):
    outputs = [tmp_path / "new/t.csv", tmp_path / "t.PARQUET"]
    assert run(film, "-o", outputs[0], "-o", outputs[1]).exit_code == 0
    expected = detect_shots(Film("good", film), ShotsParams())
    assert expected["end_frame"].tolist() == [30, 60]
    assert all(read_table(path).equals(expected) for path in outputs)


def test_table_is_printed_without_an_output(film):
    assert run(film).stdout.splitlines()[2].split() == ["good", "2", "30", "1.20", "2.40", "cut"]


def test_bad_film_never_costs_the_others(tmp_path, film):
    (tmp_path / "bad.mp4").write_text("no film")
    (tmp_path / "gone.mov").symlink_to(tmp_path / "nowhere")
    result = run(tmp_path, "-o", tmp_path / "t.csv")
    assert result.exit_code == 1
    assert "bad.mp4: cannot be opened" in result.stderr
    assert "gone.mov: no such file" in result.stderr
    assert set(read_table(tmp_path / "t.csv")["film"]) == {"good"}


def test_partly_read_film_is_a_warning(tmp_path):
    cut_short(encode(tmp_path / "half.mkv", shots(60, 60)), 0.6)
    result = run(tmp_path, "-o", tmp_path / "t.csv")
    assert result.exit_code == 0
    assert "half.mkv: the file ends early" in result.stderr
    assert read_table(tmp_path / "t.csv")["warning"].notna().all()


@pytest.mark.parametrize(
    ("options", "ends"),
    [
        (["--detector", "adaptive"], [30, 60]),
        (["--detector", "content"], [30, 60]),
        (["--detector", "content", "--threshold", "250"], [60]),
        (["--detector", "hash", "--threshold", "0.3"], [30, 60]),
        (["--detector", "histogram"], [30, 60]),
        (["--detector", "threshold"], [60]),
        (["--detector", "none"], [60]),
        (["--min-frames", "40"], [60]),
    ],
)
def test_detectors_and_their_settings(tmp_path, film, options, ends):
    run(film, "-o", tmp_path / "t.json", *options)
    assert read_table(tmp_path / "t.json")["end_frame"].tolist() == ends


@pytest.mark.parametrize("options", [("--detector", "best"), ("--threshold", "27")])
def test_wrong_setting_is_named(film, options):
    with pytest.raises(InputError, match=options[0]):
        run(film, *options)


def test_ctrl_c_stops_decoding_and_writes_nothing(tmp_path, monkeypatch):
    path = encode(tmp_path / "a.mp4", shots(200))
    convert, converted, handled = Converter.__call__, [], threading.Event()

    def on_signal(*_):
        handled.set()
        raise KeyboardInterrupt

    def interrupting(self, frame):
        converted.append(frame.pts)
        if len(converted) == 20:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            handled.wait(30)
        return convert(self, frame)

    monkeypatch.setattr(Converter, "__call__", interrupting)
    usual = signal.signal(signal.SIGINT, on_signal)
    try:
        assert run(path, "-o", tmp_path / "t.csv").exit_code == 130
    finally:
        signal.signal(signal.SIGINT, usual)
    assert len(converted) < 40
    assert list(tmp_path.iterdir()) == [path]
