"""`filmgrammar memo`: the remembered results."""

from typing import Annotated

import typer


def memo(
    clear: Annotated[
        bool, typer.Option("--clear", help="Delete them. No output changes, only the time to it.")
    ] = False,
) -> None:
    """Show where results are remembered and how much room they take, or clear them.

    Example: filmgrammar memo --clear
    """
    from diskcache import Cache
    from rich.filesize import decimal

    from filmgrammar.progress import say
    from filmgrammar.work import upkeep
    from filmgrammar.work.memo import CACHE, FROZEN, TRAININGS, Memo

    folder, limit = Memo().folder, upkeep.size_limit()
    trainings = f"{TRAININGS}/{'[0-9a-f]' * 64}.pt"
    if clear:
        upkeep.trim(folder, 0)
        for state in folder.parent.glob(trainings):
            state.unlink(missing_ok=True)
    size = sum(entry.size for entry in upkeep.entries(folder))
    print(f"folder: {folder} (set by {CACHE})")
    print(f"size:   {decimal(size)}")
    print(f"limit:  {limit / 1e9:g} GB (set by {upkeep.LIMIT})")
    if sizes := [state.stat().st_size for state in folder.parent.glob(trainings)]:
        print(f"beside it: {len(sizes)} unfinished training(s), {decimal(sum(sizes))}")
    if (folder.parent / FROZEN / "cache.db").is_file():
        with Cache(str(folder.parent / FROZEN)) as outputs:
            if clear:
                outputs.clear(retry=True)
            if len(outputs):
                print(f"beside it: outputs of frozen baselines, {decimal(outputs.volume())}")
    if clear and size:
        say("What is left is in use by a run that has not ended.")
