import pytest

from filmgrammar.work.code import files_used, source_of
from filmgrammar.work.memo import content_digest, key_of, remembered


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
