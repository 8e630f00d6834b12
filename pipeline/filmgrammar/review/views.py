"""What the page is told. A round is never told of other rounds, nor a blind one of guesses."""

from collections.abc import Sequence
from typing import Any

from filmgrammar.classes import TASKS
from filmgrammar.errors import InputError
from filmgrammar.labels.label import Verdict
from filmgrammar.labels.rounds import settle
from filmgrammar.review.agreement import agreement
from filmgrammar.review.desk import Desk
from filmgrammar.review.legend import legend
from filmgrammar.review.preview import CHUNK, STRIP
from filmgrammar.review.reel import Frames, Reel

View = dict[str, Any]


def study_view(desk: Desk) -> View:
    setup = desk.setup
    return {
        "identity": setup.identity,
        "round": setup.round,
        "settle": setup.settle,
        "guessing": setup.guesser is not None,
        "folder": str(setup.target),
        "legend": legend(setup.classes),
        "chunk": CHUNK,
        "strip": STRIP,
        "films": [film.name for film in setup.films],
    }


def changes_view(desk: Desk, since: int) -> View:
    changed = [name for name, version in desk.versions.items() if version > since]
    return {
        "version": desk.version,
        "films": [
            {
                "name": name,
                "version": desk.versions[name],
                "status": desk.status[name],
                "open": name in desk.reels,
                "note": desk.notes.get(name),
            }
            for name in changed
        ],
    }


def film_view(desk: Desk, name: str) -> View:
    reel = desk.reels[name]
    view = {
        "name": name,
        "version": desk.versions[name],
        "pictures": reel.preview.key,
        "frames": reel.frames,
        "aspect": reel.info.width / reel.info.height,
    }
    try:
        ready = reel.preview.ready
        shots = shot_views(desk, reel, [shot for shot in desk.shots(reel) if shot[1] <= ready])
        return view | {"shots": shots, "undone": len(desk.undone(name)), "problem": None}
    except InputError as error:
        return view | {"shots": [], "undone": 0, "problem": str(error)}


def shot_views(desk: Desk, reel: Reel, shots: Sequence[Frames]) -> list[View]:
    own, boundaries = desk.store.coverage(reel.film.name), desk.boundaries(reel)
    rounds = {name: store.coverage(reel.film.name) for name, store in desk.rounds.items()}
    views = []
    for shot in shots:
        span = reel.seconds(shot)
        saved, contested = own.match(*span)
        view = {
            "start": shot[0],
            "end": shot[1],
            "start_s": span[0],
            "end_s": span[1],
            "transition": boundaries[shot[0]],
            "guess": _guess(desk, reel, shot),
            "saved": vars(saved),
            "label": vars(saved),
            "contested": contested,
        }
        if desk.setup.settle:
            votes = {name: coverage.match(*span).verdict for name, coverage in rounds.items()}
            standing, open_tasks = settle(saved, list(votes.values()))
            view["votes"] = {name: vars(vote) for name, vote in votes.items()}
            view |= {"label": vars(standing), "open": open_tasks}
        views.append(view)
    return views


def agreement_view(desk: Desk) -> list[View]:
    votes: dict[str, list[Verdict]] = {name: [] for name in desk.rounds}
    with desk.lock:
        for film, reel in desk.reels.items():
            spans = [reel.seconds(shot) for shot in desk.shots(reel)]
            for name, store in desk.rounds.items():
                coverage = store.coverage(film)
                votes.setdefault(name, []).extend(coverage.match(*span).verdict for span in spans)
    return agreement(votes)


def _guess(desk: Desk, reel: Reel, shot: Frames) -> View | None:
    guess = reel.guesses.get(shot)
    if guess is None:
        return None
    return guess | {t: None for t in TASKS if guess[t] not in desk.setup.classes.classes(t)}
