"""Small films whose every frame is known, in any container and codec."""

from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np
from skimage import data

PHOTOS = ("astronaut", "coffee", "chelsea", "rocket")


@cache
def photo(number):
    rgb = getattr(data, PHOTOS[number % len(PHOTOS)])()
    return cv2.resize(rgb, (320, 240), interpolation=cv2.INTER_AREA)


def shot(number, frames, size=(160, 96), speed=0.6, zoom=0.7):
    """A slow pan over a photograph. `speed` may give each frame's own step."""
    scale = zoom * 320 / size[0]
    return [
        cv2.warpAffine(
            photo(number),
            np.array([[scale, 0, 20 + x], [0, scale, 30]]),
            size,
            flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REFLECT,
        )
        for x in np.cumsum(np.broadcast_to(speed, frames))
    ]


def shots(*lengths, size=(160, 96)):
    return [rgb for number, length in enumerate(lengths) for rgb in shot(number, length, size)]


def encode(
    path,
    pictures,
    codec="libx264",
    *,
    rate=25,
    stamps_ms=None,
    options=None,
    container_options=None,
    sound_s=0,
    prepare=None,
    **settings,
):
    """`settings` go to the encoder's context. `prepare` gets the container and the stream."""
    defaults = {"preset": "superfast", "x264-params": "scenecut=0"} if codec == "libx264" else {}
    with av.open(f"file:{path}", "w", container_options=container_options or {}) as container:
        stream = container.add_stream(codec, rate, {**defaults, **(options or {})})
        height, width = pictures[0].shape[:2] if pictures else (16, 16)
        usual = {"pix_fmt": "yuv420p", "thread_count": 1, "gop_size": 25}
        if stamps_ms is not None:
            usual["time_base"] = Fraction(1, 1000)
        for name, value in {"width": width, "height": height, **usual, **settings}.items():
            setattr(stream.codec_context, name, value)
        sound = (
            container.add_stream("mp2" if path.suffix in (".mpg", ".wmv") else "aac", 44100)
            if sound_s
            else None
        )
        if prepare:
            prepare(container, stream)
        for number, rgb in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb))
            frame.pts = number if stamps_ms is None else stamps_ms[number]
            frame.time_base = 1 / Fraction(rate) if stamps_ms is None else Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if sound:
            add_silence(container, sound, sound_s)
    return path


def add_silence(container, stream, seconds):
    frame = av.AudioFrame.from_ndarray(np.zeros((1, int(44100 * seconds)), "f4"), "fltp", "mono")
    frame.sample_rate, frame.pts = 44100, 0
    container.mux(stream.encode(frame) + stream.encode())


def packet_places(path):
    """Where each picture's bytes start and how many they are, in the order of showing."""
    with av.open(str(path)) as container:
        found = sorted((p.pts, p.pos, p.size) for p in container.demux(video=0) if p.size)
    return [(start, size) for _, start, size in found]


def overwrite(path, start, size, byte=b"\xff"):
    with path.open("rb+") as file:
        file.seek(start)
        file.write(byte * size)


def cut_short(path, share):
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * share) | 1])


def difference(first, second):
    return np.abs(first.astype(float) - second).mean()
