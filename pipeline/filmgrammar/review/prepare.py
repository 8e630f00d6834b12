"""Making films ready in the background, so that work can begin on the first of them."""

import traceback
from functools import partial

from filmgrammar.errors import InputError
from filmgrammar.progress import say
from filmgrammar.review.desk import Desk
from filmgrammar.review.reel import Reel, ReelMaker
from filmgrammar.shots.edits import edits_file, read_edits


def prepare_films(desk: Desk) -> None:
    """One film that fails never costs the others."""
    maker = ReelMaker(desk.setup.shots, desk.setup.guesser)
    for number, film in enumerate(desk.setup.films, 1):
        tell = partial(_tell, desk, film.name)
        try:
            tell("reading")
            only = read_edits(edits_file(desk.setup.edits, film.name)).only
            reel = maker.make(film, detect=not only, tell=tell)
        except Exception as error:
            desk.notes[film.name] = _reported(error)
            tell("failed")
            continue
        if reel.warning:
            desk.notes[film.name] = f"{film.path}: {reel.warning}."
        tell("guessing")
        _guess(desk, reel)
        desk.add(reel)
        say(f"{film.name} is ready ({number} of {len(desk.setup.films)}).")


def keep_preparing(desk: Desk) -> None:
    """Prepare the films, then guess each shot that a mended boundary makes."""
    prepare_films(desk)
    while desk.mended.wait() and not desk.closing:
        desk.mended.clear()
        for reel in list(desk.reels.values()):
            _guess(desk, reel)


def _guess(desk: Desk, reel: Reel) -> None:
    try:
        shots = desk.shots(reel)
        if desk.setup.guesser is None or all(shot in reel.guesses for shot in shots):
            return
        reel.guess(shots, desk.setup.guesser)
    except Exception as error:
        desk.notes[reel.film.name] = f"No guesses: {_reported(error)}"
    desk.touch(reel.film.name)


def _reported(error: Exception) -> str:
    """Whatever goes wrong in this thread must reach the page, which would else wait for ever."""
    if isinstance(error, InputError | OSError):
        say(f"error: {error}")
        return str(error)
    traceback.print_exception(error)
    return f"{error!r}. The terminal has the details."


def _tell(desk: Desk, film: str, status: str) -> None:
    if desk.closing:
        raise SystemExit  # ends this thread, by way of removing its half-written preview
    desk.status[film] = status
    desk.touch(film)
