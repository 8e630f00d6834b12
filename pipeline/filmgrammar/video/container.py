"""Opening a local video file, and nothing that it points to."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import av.logging
from av.container import InputContainer
from av.stream import Disposition

from filmgrammar.errors import InputError
from filmgrammar.video.discover import check_exists

# Only formats that hold their own pictures. Sound formats are here to be told apart from junk.
FORMATS = (
    "mov,matroska,avi,mpeg,mpegts,mxf,flv,asf,ogg,dv,gif,apng,rm,nut,wtv,gxf,ivf,yuv4mpegpipe,"
    "h263,h264,hevc,vvc,m4v,mpegvideo,vc1,av1,obu,dnxhd,mjpeg,mp3,wav,flac,aac,ac3,aiff"
)
PLAYLIST_MARKS = (b"#EXTM3U", b"ffconcat", b"<MPD", b"[playlist]", b"<playlist", b"://")
NOT_FILM = Disposition.attached_pic | Disposition.timed_thumbnails


def check_file(path: Path) -> None:
    check_exists(path)
    if path.is_dir():
        raise InputError(f"{path}: a folder that can't be searched. Check its permissions.")
    if not path.is_file():
        raise InputError(f"{path}: not an ordinary file. Save the film to a file and give that.")
    if not path.stat().st_size:
        raise InputError(f"{path}: the file is empty. Copy or download it again.")
    try:
        str(path.absolute()).encode()
    except UnicodeEncodeError:
        raise InputError(f"{path}: its path is not valid UTF-8. Rename it.") from None


@contextmanager
def open_video(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    """The file and its first video stream that isn't cover art."""
    check_file(path)
    try:
        container = _open(path)
    except av.FFmpegError as error:
        raise InputError(f"{path}: {_why_not(path, error)}") from error
    with container:
        stream = next((s for s in container.streams.video if not s.disposition & NOT_FILM), None)
        if stream is None:
            raise InputError(f"{path}: no video stream. Give a file that has pictures.")
        if stream.codec_context is None:
            raise InputError(f"{path}: no decoder for its video. Convert it to H.264 or ProRes.")
        yield container, stream


def _open(path: Path) -> InputContainer:
    options = {"format_whitelist": FORMATS, "protocol_whitelist": "file"}
    return av.open(f"file:{path.absolute()}", container_options=options)


def _why_not(path: Path, error: av.FFmpegError) -> str:
    if isinstance(error, OSError):
        return f"cannot be opened ({error.strerror}). Check the file and its permissions."
    with path.open("rb") as file:
        head = file.read(1024)
    if b"\0" not in head and any(mark in head for mark in PLAYLIST_MARKS):
        return "a playlist, which points to other places and is never followed. Give the film."
    cause = _logged_cause(path) or "not a video format that can be read"
    return f"cannot be opened ({cause}). If it is a film, copy or export it again."


def _logged_cause(path: Path) -> str | None:
    """FFmpeg's error code says only "invalid data". Its log says which."""
    level = av.logging.get_level()
    av.logging.set_level(av.logging.ERROR)
    av.logging.set_skip_repeated(False)
    try:
        with av.logging.Capture() as log:
            _open(path).close()
    except av.FFmpegError:
        return next((text.strip() for _, _, text in log if "whitelist" not in text), None)
    finally:
        av.logging.set_skip_repeated(True)
        av.logging.set_level(level)
    return None
