"""Making films ready in the background, so that work can begin on the first of them."""

import traceback
from functools import partial

from filmgrammar.errors import InputError
from filmgrammar.progress import say
from filmgrammar.review.desk import Desk
from filmgrammar.review.reel import Reel, open_reel
from filmgrammar.shots.edits import edits_file, read_edits
from filmgrammar.video.discover import Film


def prepare_films(desk: Desk) -> None:
    """One film that fails never costs the others."""
    for number, film in enumerate(desk.setup.films, 1):
        try:
            _prepare(desk, film)
        except Exception as error:
            desk.notes[film.name] = _reported(error)
            _tell(desk, film.name, "failed")
        else:
            _tell(desk, film.name, "ready")
            say(f"{film.name} is ready ({number} of {len(desk.setup.films)}).")


def keep_preparing(desk: Desk) -> None:
    """Prepare the films, then guess each shot that a mended boundary makes."""
    prepare_films(desk)
    while desk.mended.wait() and not desk.closing:
        _guess_mended(desk)


def _prepare(desk: Desk, film: Film) -> None:
    """The film joins the desk before its preview is whole, and its shots appear as that grows."""
    setup, tell = desk.setup, partial(_tell, desk, film.name)
    tell("finding shots")
    only = read_edits(edits_file(setup.edits, film.name)).only
    reel = open_reel(film, None if only else setup.shots, setup.guesser)
    if reel.warning:
        desk.notes[film.name] = f"{film.path}: {reel.warning}."
    tell("guessing")
    _guess(desk, reel)
    desk.add(reel)
    tell("making a preview")
    for _ in reel.preview.grow():
        tell(f"making a preview, {reel.preview.ready / reel.frames:.0%}")
        _guess_mended(desk)


def _guess_mended(desk: Desk) -> None:
    if desk.mended.is_set():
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
        raise SystemExit  # ends this thread
    desk.status[film] = status
    desk.touch(film)
