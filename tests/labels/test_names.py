import pytest

from filmgrammar.labels.names import FilmNames


@pytest.mark.parametrize("typed", ["a.MP4", "a.m2v", "a.tif", "a.webp", "D:\\day1\\a.m2ts"])
def test_a_film_may_be_named_by_its_file(typed):
    assert FilmNames(["a", "b"]).resolve(typed) == "a"
