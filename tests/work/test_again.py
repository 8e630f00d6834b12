"""A second run works only on what is new, and gives what a first one would."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import filmgrammar
from filmgrammar.analysis.job import analysis
from filmgrammar.frames.store import StoredFilm
from filmgrammar.modalities.entries import flow
from filmgrammar.params.flow import FlowParams
from filmgrammar.params.frames import FramesParams
from filmgrammar.params.shots import ShotsParams
from filmgrammar.shots.batch import joined
from filmgrammar.study.film_frames import write_frames
from filmgrammar.study.layout import SHOTS
from filmgrammar.study.per_film import Modality, for_each_shot
from filmgrammar.study.shot_tables import shot_tables
from filmgrammar.video.discover import find_films
from filmgrammar.weightfile import load_weights, save_weights, shipped
from filmgrammar.work import runner
from made_films import cut_short, encode, overwrite, packet_places, shot, shots


@pytest.fixture(autouse=True)
def folder(clips, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("films", "edits"):
        Path(name).mkdir()
    for name in ("0.mp4", "1.mp4"):
        shutil.copy(clips / "films" / name, "films")


def analysed(**options):
    outcome = analysis(find_films([Path("films")]), **options)
    outcome.check()
    return joined(outcome.results.values()), outcome.worked_on


def test_only_new_and_changed_films_are_worked_on(clips, monkeypatch, capsys):
    cut_short(encode(Path("films/torn.mkv"), shots(30, 30)), 0.7)
    assert analysed()[1] == {"0", "1", "torn"}
    Path("films/torn.mkv").rename("films/moved.mkv")
    shutil.copy("films/0.mp4", "films/copy.mp4")
    shutil.copy(clips / "films/2.mp4", "films/1.mp4")
    table, worked_on = analysed()
    assert worked_on == {"1"}
    assert table.groupby("film").source.first()["copy"] == str(Path("films/copy.mp4").absolute())

    pd.testing.assert_frame_equal(filmgrammar.analyze("films"), table)
    assert "moved.mkv: the file ends early" in capsys.readouterr().err
    monkeypatch.setenv("FILMGRAMMAR_CACHE", "empty")
    pd.testing.assert_frame_equal(analysed()[0], table)


def test_edits_params_and_options_are_part_of_what_is_remembered():
    assert analysed()[0].start_frame.tolist() == [0, 12, 0, 13]
    Path("edits/1.csv").write_text("action,frame\nadd,6\n")
    table, worked_on = analysed()
    assert (table.start_frame.tolist(), worked_on) == ([0, 12, 0, 6, 13], {"1"})
    Path("edits/_all.csv").write_text("action,frame\nonly,\n")
    assert analysed()[0].start_frame.tolist() == [0, 0, 6, 13]
    shutil.rmtree("edits")
    assert analysed()[1] == set()
    assert len(analysed(whole=True)[0]) == 2
    Path("params.yaml").write_text("data:\n  films: films\nshots:\n  detector: none\n")
    assert len(analysed()[0]) == 2


def test_edits_find_a_film_that_is_analysed_apart_from_its_folder():
    Path("edits/films").mkdir()
    Path("edits/films/1.csv").write_text("action,frame\nadd,6\n")
    table = filmgrammar.analyze("films/1.mp4")
    assert table.start_frame.tolist() == [0, 6, 13] and set(table.film) == {"1"}
    Path("films/films").mkdir()
    shutil.copy("films/1.mp4", "films/films")  # now the name is this one's
    assert analysed()[0].groupby("film").size().to_dict() == {"0": 2, "1": 2, "films/1": 3}


def test_given_shots_are_remembered_film_by_film(monkeypatch):
    given = Path("cuts.csv")
    given.write_text("film,start,end\n0,0,0.2\n1,0,0.2\n")
    assert analysed(shots=given)[0].start_frame.tolist() == [0, 5, 0, 5]
    given.write_text("film,start,end\n0,0,0.2\n1,0,0.4\n")
    table, worked_on = analysed(shots=given)
    assert (table.start_frame.tolist(), worked_on) == ([0, 5, 0, 10], {"1"})
    monkeypatch.setattr(runner, "perform", None)  # not even their frame times are read again
    assert analysed(shots=given)[0].equals(table)


def test_a_film_that_is_unreadable_or_not_listed_costs_only_its_own_given_shots():
    Path("films/bad.mp4").write_text("not a film")
    Path("cuts.csv").write_text("film,start,end\n0,0,0.2\nbad,0,1\n")
    outcome = analysis(find_films([Path("films")]), shots=Path("cuts.csv"))
    assert list(outcome.results) == ["0"]
    assert "bad.mp4" in outcome.faults["bad"]
    assert "lists no shots of 1" in outcome.faults["1"]


def test_a_model_trained_anew_labels_anew():
    arrays, card = load_weights(shipped("scale"), kind="scale")
    names = []
    for factor in (1, 1, 2):
        changed = arrays | {"temperature": arrays["temperature"] * factor}
        save_weights(Path("models/scale.safetensors"), changed, kind="scale", card=card)
        table, worked_on = analysed(model=Path(), whole=True)
        names.append((table.model[0], len(worked_on)))
    assert [films for _, films in names] == [2, 0, 2]
    assert names[0][0] == names[1][0] != names[2][0]


def test_a_mended_boundary_detects_nothing_again(monkeypatch):
    def starts():
        table = shot_tables(find_films([Path("films")]), ShotsParams(), Path("edits"))
        return table[table.film == "1"].start_s.tolist()

    assert starts() == [0, 0.52]
    steps, perform = [], runner.perform
    monkeypatch.setattr(runner, "perform", lambda o: steps.append(type(o.step)) or perform(o))
    for rows, expected in [("remove,13", [0]), ("add,5", [0, 0.2, 0.52]), ("add,14", [0, 0.56])]:
        Path("edits/1.csv").write_text(f"action,frame\n{rows}\n")
        assert starts() == expected
    assert [step.__name__ for step in steps] == ["Time"]


def test_frames_are_never_cut_by_the_shots_of_another_film(clips):
    table = shot_tables(find_films([Path("films")]), ShotsParams(), Path("edits"))
    shutil.copy(clips / "films/4.mp4", "films/1.mp4")
    with pytest.raises(filmgrammar.InputError, match=r"^1: the film has changed since its shots"):
        write_frames(table, FramesParams())


def test_the_stages_remember_records_by_their_boundaries_and_params():
    table = shot_tables(find_films([Path("films/1.mp4")]), ShotsParams(), Path("edits"))
    one_shot = table[:1].assign(end_frame=table.end_frame.max(), end_s=table.end_s.max())
    for cut, segments, maps in [(table, 2, 1), (table, 2, 2), (one_shot, 2, 2), (one_shot, 3, 2)]:
        write_frames(cut, FramesParams(segments=segments))
        cut.to_parquet(SHOTS)
        for_each_shot("flow", flow.build, FlowParams(model="dis", frames=maps))
        frames, flows = (StoredFilm([Path("data", stage, "1.npz")]) for stage in ("frames", "flow"))
        assert len(frames) == len(flows) == len(cut)
        assert (len(frames[0]["candidates"]), len(flows[0]["flow"])) == (segments, maps)


def test_a_checkpoint_written_anew_is_another_recipe():
    step, recipes = Modality("flow", flow.build, FlowParams(checkpoint="mine.pt")), set()
    for content in ("one", "another"):
        Path("mine.pt").write_text(content)
        recipes.add(step.recipe())
    assert len(recipes) == 2


def test_torch_gives_the_same_records_on_any_number_of_cores(monkeypatch):
    import torch

    table = shot_tables(find_films([Path("films/0.mp4")]), ShotsParams(), Path("edits"))
    write_frames(table, FramesParams())
    table.to_parquet(SHOTS)
    had, flows = torch.get_num_threads(), set()
    for cores in (1, 2):
        monkeypatch.setenv("FILMGRAMMAR_CORES", str(cores))
        monkeypatch.setenv("FILMGRAMMAR_CACHE", f"cache of {cores}")
        torch.set_num_threads(cores)
        for_each_shot("flow", flow.build, FlowParams(frames=2))
        flows.add(Path("data/flow/0.npz").read_bytes())
    torch.set_num_threads(had)
    assert len(flows) == 1


def test_a_damaged_film_is_patched_alike_on_any_number_of_cores(monkeypatch):
    shutil.rmtree("films")
    Path("films").mkdir()
    film = encode(Path("films/torn.mp4"), shot(0, 60, (320, 192), speed=2), gop_size=60)
    for start, size in packet_places(film)[8::9]:
        overwrite(film, start + size // 2, size // 4)
    results = set()
    for cores in "14":
        monkeypatch.setenv("FILMGRAMMAR_CORES", cores)
        monkeypatch.setenv("FILMGRAMMAR_CACHE", f"cache of {cores}")
        table = shot_tables(find_films([film]), ShotsParams(), Path("edits"))
        assert "damaged" in table.warning[0]
        write_frames(table, FramesParams())
        results.add((analysed()[0].to_csv(), Path("data/frames/torn.npz").read_bytes()))
    assert len(results) == 1
