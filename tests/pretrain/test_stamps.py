import pytest
from ruamel.yaml import YAML

from recipes import stamps

STAGES = YAML(typ="safe").load(stamps.PROJECT / "dvc.yaml")["stages"]


def test_each_recipe_depends_on_its_stamp_and_on_files_that_exist(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stamps.main()
    made = {out for stage in STAGES.values() for out in stage["outs"] if isinstance(out, str)}
    for name in STAGES.keys() - {"stamps"}:
        own, *others = STAGES[name]["deps"]
        assert own == f"work/stamps/{name}"
        assert "recipes/" in (tmp_path / own).read_text()
        for dep in others:
            assert dep.startswith("data/") or dep in made or (stamps.PROJECT / dep).is_file()


@pytest.mark.parametrize(
    ("module", "used", "unused"),
    [
        ("segmentation", "filmgrammar/modalities/unet.py", "recipes/props.py"),
        ("saliency", "recipes/muon.py", "filmgrammar/modalities/unet.py"),
        ("titles", "recipes/features/pictures.py", "recipes/features/__main__.py"),
        ("movement.rendered", "modalities/entries/saliency.py", "movement/learn.py"),
        ("scale", "filmgrammar/modalities/dinov2.py", "filmgrammar/work/memo.py"),
    ],
)
def test_a_stamp_follows_imports_through_the_recipes_and_the_library(module, used, unused):
    text = stamps.stamp(f"recipes.{module}")
    assert used in text
    assert unused not in text
