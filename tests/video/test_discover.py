import pytest

from filmgrammar.errors import InputError
from filmgrammar.video.discover import find_films


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def names(*paths, **options):
    return [film.name for film in find_films(paths, **options)]


def test_folder_gives_its_films_and_nothing_else(tmp_path):
    touch(tmp_path, "b.MOV", "-a 5%: x.v2.mp4", "reel/b.mkv", "cafe\u0301.avi", "poster.jpg")
    touch(tmp_path, "b.srt", "notes.txt", "._b.MOV", ".trash/old.mp4", "score.wav")
    (tmp_path / "reel/loop").symlink_to(tmp_path)
    assert names(tmp_path) == ["-a 5%: x.v2", "b", "caf\u00e9", "reel/b"]
    assert "poster" in names(tmp_path, stills=True)


def test_films_with_one_stem_are_told_apart(tmp_path):
    touch(tmp_path, "x/a.mp4", "x/a.mov", "x/b.mp4", "y/a.mp4")
    assert names(tmp_path / "x") == ["a.mov", "a.mp4", "b"]
    assert names(tmp_path / "x", tmp_path / "y") == ["a.mov", "b", "x/a.mp4", "y/a.mp4"]


def test_film_named_twice_counts_once(tmp_path):
    touch(tmp_path, "x/a.mp4")
    assert names(tmp_path / "x/a.mp4", tmp_path, tmp_path / "x/../x/a.mp4") == ["a"]


def test_nothing_to_find(tmp_path):
    touch(tmp_path, "notes.txt")
    with pytest.raises(InputError, match="no films"):
        names(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        names(tmp_path / "absent")
