"""From the names of the paper's tables to their experiments, and from those to files."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from filmgrammar.classes import Task
from filmgrammar.errors import InputError
from filmgrammar.experiments.claims import Answers, judged, judged_costs
from filmgrammar.experiments.cost import MAPS, Cost, map_cost, model_cost
from filmgrammar.experiments.rows import EFFICIENCY, ROWS, TABLES
from filmgrammar.experiments.runs import RUNS, Run, planned, run_all, study_digest
from filmgrammar.experiments.sizes import Size, changed, overrides_of
from filmgrammar.experiments.write import write_confusion, write_table
from filmgrammar.progress import say, track
from filmgrammar.study.params import Params
from filmgrammar.training.start import starting_network

Plan = Mapping[str, Sequence[Run]]  # by row, a run per seed

FIGURES = ("accuracy", "macro_f1")
QUICK = {"evaluate.sheet_shots": 0, "train.refit": False}  # leaves out what no table shows


def make_tables(
    names: Sequence[str], *, size: Size, seeds: int, kinetics: Path | None, dry: bool
) -> Iterator[str]:
    """Yields each table as Markdown or, if `dry`, each experiment and whether it is done."""
    if unknown := [name for name in names if name not in TABLES]:
        raise InputError(f'"{unknown[0]}" is not a table. Use one of {", ".join(TABLES)}.')
    if not Path("dvc.yaml").is_file() or not Path("params.yaml").is_file():
        raise InputError(f"{Path.cwd()}: not a study. Make one with `filmgrammar init DIR`.")
    params, study = Params.load(), study_digest()
    plan = plan_of(names, params, study, size=size, seeds=seeds, kinetics=kinetics)
    queue = [runs[seed] for seed in range(seeds) for runs in plan.values()]
    if dry:
        yield from (f"{'done' if run.is_done else 'waiting'}\t{run.name}" for run in queue)
        return
    if "kinetics" in plan:
        _check_start(changed(params, plan["kinetics"][0].overrides))
    run_all(queue, params)
    yield from write_tables(names, plan, params, size)


def _check_start(params: Params) -> None:
    """Now, and not hours later when its row's turn comes."""
    try:
        starting_network(params.blueprint("scale"), params.train.init)
    except InputError as error:
        raise InputError(f"--kinetics: {error}\nAt --size paper the width is 64.") from error


def plan_of(
    names: Sequence[str],
    params: Params,
    study: str,
    *,
    size: Size,
    seeds: int,
    kinetics: Path | None = None,
) -> Plan:
    plan = {}
    for row in dict.fromkeys(row for name in names for row in TABLES[name]):
        tasks = _tasks(row, params)
        overrides = overrides_of(ROWS[row], size) | QUICK | {"train.tasks": tasks}
        if row == "kinetics" and kinetics:
            overrides["train.init"] = str(kinetics.resolve())
        if tasks and (row != "kinetics" or kinetics):
            plan[row] = [
                planned(f"{row}-seed{seed}", overrides | {"train.seed": seed}, params, study)
                for seed in range(seeds)
            ]
    return plan


def write_tables(names: Sequence[str], plan: Plan, params: Params, size: Size) -> Iterator[str]:
    folder = RUNS.parent / size
    cells = [(row, task) for row in plan for task in _tasks(row, params)]
    answers = {(row, task): [run.answers(task) for run in plan[row]] for row, task in cells}
    lines = {}
    for row, task in track(cells, "counting costs", len(cells)):
        found = pd.DataFrame([run.metrics()[task] for run in plan[row]])
        lines[row, task] = {
            **{name: found[name].mean() for name in FIGURES},
            **{f"{name}_sd": found[name].std() for name in FIGURES},
            "seeds": len(found),
            **_cost(row, task, params, size, answers),
        }
        write_confusion(
            folder / "confusion" / f"{row}-{task}",
            pd.concat(answers[row, task]),
            params.labels.classes(task),
            f"{ROWS[row].title}\n{task}, summed over {len(found)} seed(s)",
        )
    tables = {name: _results(name, lines, params) for name in names if TABLES[name]}
    claims = [judged(answers)]
    if "efficiency" in names:
        tables |= {"efficiency": _efficiency(params, answers), "maps": _maps(params)}
        claims.append(judged_costs(tables["efficiency"]))
    tables["claims"] = pd.concat(claims)
    for name, table in tables.items():
        yield f"## {name}\n\n{write_table(folder / name, table)}\n"
    say(f"wrote the tables to {folder}")


def _results(name: str, lines: Mapping[tuple[str, Task], Mapping], params: Params) -> pd.DataFrame:
    figures = [f"{figure}{part}" for figure in FIGURES for part in ("", "_sd")]
    return pd.DataFrame(
        [
            {"task": task, "model": ROWS[row].title, **lines.get((row, task), {})}
            for task in params.train.tasks
            for row in TABLES[name]
            if task in ROWS[row].tasks
        ],
        columns=["task", "model", *figures, "seeds", *Cost._fields, "gflops_most"],
    )


def _efficiency(params: Params, answers: Answers) -> pd.DataFrame:
    """At the paper's size, whatever was trained: counting needs no training."""
    return pd.DataFrame(
        {
            "task": task,
            "model": ROWS[row].title,
            **_cost(row, task, params, "paper", answers),
        }
        for task in params.train.tasks
        for row in track(EFFICIENCY, f"counting {task} models", len(EFFICIENCY))
    )


def _maps(params: Params) -> pd.DataFrame:
    return pd.DataFrame({"network": name, **map_cost(name, params)._asdict()} for name in MAPS)


def _tasks(row: str, params: Params) -> list[Task]:
    return [task for task in ROWS[row].tasks if task in params.train.tasks]


def _cost(row: str, task: Task, params: Params, size: Size, answers: Answers) -> dict[str, float]:
    """The mean over the test shots and, where shots differ, the most that one can cost."""
    blueprint = changed(params, overrides_of(ROWS[row], size)).blueprint(task)
    most = model_cost(blueprint)
    tested = answers[row, task][0] if (row, task) in answers else pd.DataFrame()
    if "encoded" not in tested or blueprint.inputs.features.frames == 1:
        return most._asdict()
    mean = model_cost(blueprint, tested.encoded.astype(int).mean())
    return {**mean._asdict(), "gflops_most": most.gflops}
