import pandas as pd

from filmgrammar.dataset.plots import write_dataset_plots


def test_the_plots_count_labelled_shots(tmp_path):
    rows = [
        ("a", "f00d", "train", 0.5, "LS", "pan", "noir, crime"),
        ("a", "f00d", "train", 1.0, "CU", None, "noir, crime"),
        ("a", "f00d", "train", 9.0, None, None, "noir, crime"),
        ("x/1", "x", "test", 1.5, "CU", "pan", None),
        ("x/2", "x", "test", 90.0, "CU", "pan", None),
    ]
    columns = ["film", "group", "split", "end_s", "scale", "movement", "genre"]
    write_dataset_plots(pd.DataFrame(rows, columns=columns).assign(start_s=0.0), tmp_path)

    def bars(name, value="shots"):
        table = pd.read_csv(tmp_path / f"{name}.csv").query("shots > 0")
        return list(zip(table.get("bar", table.iloc[:, 0]), table[value], strict=True))

    assert bars("scale", "share") == [("CU", 0.75), ("LS", 0.25)]
    assert bars("movement", "share") == [("pan", 1)]
    assert bars("durations") == [("0 to 1 s", 1), ("1 to 2 s", 2), ("60 s and more", 1)]
    assert bars("splits") == [("train", 2), ("test", 2)]
    assert bars("films") == [("test: x", 2), ("train: a", 2)]
    assert bars("genres") == [("crime", 2), ("noir", 2), ("not given", 2)]
