import pytest

from made_studies import made_study


@pytest.fixture
def manifest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FILMGRAMMAR_CACHE", str(tmp_path / "cache"))
    return made_study(tmp_path)
