"""The web server of `filmgrammar review`."""

import socket
import threading
import uuid
import webbrowser
from pathlib import Path
from typing import Annotated, Literal

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from filmgrammar.errors import InputError
from filmgrammar.progress import say
from filmgrammar.review import views
from filmgrammar.review.desk import Change, Desk, StaleError
from filmgrammar.review.guard import Guard
from filmgrammar.review.prepare import keep_preparing
from filmgrammar.review.preview import CHUNK
from filmgrammar.review.reel import Reel
from filmgrammar.review.setup import Setup

USUAL_PORT = 8240
STATIC = Path(__file__).parent / "static"


class FromPage(BaseModel):
    identity: str


class Labelling(FromPage):
    changes: Annotated[list[Change], Field(max_length=500)]


class Mending(FromPage):
    film: str
    remove: list[int]
    add: dict[int, Literal["cut", "dissolve", "fade"]]


class Restoring(FromPage):
    restore: bool


class Wanted(BaseModel):
    films: Annotated[list[str], Field(max_length=500)]


def make_app(desk: Desk) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard)
    study, run = views.study_view(desk), uuid.uuid4().hex

    def check(request: FromPage | None, *films: str) -> None:
        if request and request.identity != study["identity"]:
            raise InputError("This page belongs to another review than the one running. Reload it.")
        if missing := [film for film in films if film not in desk.reels]:
            raise InputError(f"{missing[0]} is not ready for review.")

    @app.exception_handler(InputError)
    def refuse(_: Request, error: InputError) -> Response:
        return JSONResponse({"error": str(error)}, 409 if isinstance(error, StaleError) else 400)

    @app.exception_handler(OSError)
    def fail(_: Request, error: OSError) -> Response:
        advice = "Free some space, or close the program that holds the file, and try again."
        return JSONResponse({"error": f"{error}. {advice}"}, 507)

    @app.get("/api/study")
    def get_study() -> Response:
        return JSONResponse(study)

    @app.get("/api/changes")
    def get_changes(since: int = 0) -> Response:
        with desk.lock:
            desk.refresh()
            about = {"run": run, "identity": study["identity"]}
            return JSONResponse(views.changes_view(desk, since) | about)

    @app.post("/api/films")
    def get_films(wanted: Wanted) -> Response:
        check(None, *wanted.films)
        found = []
        for film in wanted.films:
            with desk.lock:  # taken anew for each film, so that a key press never waits long
                found.append(views.film_view(desk, film))
        return JSONResponse(found)

    @app.get("/api/agreement")
    def get_agreement() -> Response:
        return JSONResponse(views.agreement_view(desk))

    @app.post("/api/label")
    def label(request: Labelling) -> Response:
        films = {change.film for change in request.changes}
        check(request, *films)
        with desk.lock:
            was = {film: desk.versions[film] for film in films}
            foreign = desk.label(request.changes)
            shots = [views.shot_views(desk, desk.reels[c.film], [c.shot]) for c in request.changes]
            # A page that was up to date stays so, unless something else changed as well.
            steps = {f: [was[f], desk.versions[f]] for f in films if f not in foreign}
            return JSONResponse({"shots": [shot for (shot,) in shots], "versions": steps})

    @app.post("/api/mend")
    def mend(request: Mending) -> Response:
        check(request, request.film)
        with desk.lock:
            desk.mend(request.film, request.remove, dict(request.add))
            return JSONResponse(views.film_view(desk, request.film))

    @app.post("/api/restore")
    def restore(request: Restoring) -> Response:
        check(request)
        desk.resolve_undone(restore=request.restore)
        return JSONResponse({})

    _add_pictures(app, desk)
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


def _add_pictures(app: FastAPI, desk: Desk) -> None:
    def reel_of(key: str, start: int, end: int) -> Reel:
        reel = desk.by_pictures.get(key)
        if reel is None or not 0 <= start < end <= reel.preview.ready:
            raise HTTPException(404)
        return reel

    def picture(jpeg: bytes) -> Response:
        headers = {"Cache-Control": "private, max-age=86400, immutable"}
        return Response(jpeg, headers=headers, media_type="image/jpeg")

    @app.get("/pictures/{key}/chunk/{number}")
    def chunk(key: str, number: int) -> Response:
        reel = reel_of(key, number * CHUNK, number * CHUNK + 1)
        return picture(reel.preview.chunk(number))

    @app.get("/pictures/{key}/strip/{start}/{end}")
    def strip(key: str, start: int, end: int) -> Response:
        return picture(reel_of(key, start, end).preview.strip(start, end))


def listen(port: int | None) -> socket.socket:
    """A socket on loopback. With no port asked for: the usual one, or else any that is free."""
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise InputError(f"Can't listen on port {port} ({error}). Give another --port.") from error


def make_server(desk: Desk) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(desk), log_level="warning", ws="none", timeout_graceful_shutdown=1
    )
    return uvicorn.Server(config)


def serve(setup: Setup, port: int | None, *, open_browser: bool) -> None:
    desk = Desk(setup)
    with listen(port) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(address, flush=True)
        say(f"Labels are saved in {setup.target}/ as you go. Ctrl-C stops the server.")
        say("To get them into a table or a report, use `filmgrammar export` in this folder.")
        preparing = threading.Thread(target=keep_preparing, args=(desk,), daemon=True)
        preparing.start()
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        try:
            make_server(desk).run([listener])
        finally:
            desk.closing = True
            desk.mended.set()
            preparing.join(1)
