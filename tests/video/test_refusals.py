import os
import socket
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from filmgrammar.errors import InputError
from filmgrammar.video.decode import frame_times
from filmgrammar.video.discover import find_films
from filmgrammar.video.probe import probe
from made_films import add_silence, cut_short, encode, shot

HOUR_MS = 3_600_000


@pytest.fixture
def own_url():
    """The address of a listener of the test's own, which nothing may connect to."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/film.ts"
        with pytest.raises(BlockingIOError):
            server.accept()


def refusal(path):
    with pytest.raises(InputError) as caught:
        probe(path)
    assert str(path) in str(caught.value)
    return str(caught.value).replace(str(path), "")


def test_url_is_never_opened(own_url):
    assert "URL" in refusal(Path(own_url))
    with pytest.raises(InputError, match="URL"):
        find_films([Path(own_url)])


@pytest.mark.parametrize("name", ["list.m3u8", "list.mp4"])
@pytest.mark.parametrize(
    "text",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile other.ts\n",
        '<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><BaseURL>{url}</BaseURL></MPD>',
    ],
)
def test_playlist_is_never_followed(tmp_path, own_url, name, text):
    encode(tmp_path / "other.ts", shot(0, 5))
    (tmp_path / name).write_text(text.format(url=own_url))
    assert "playlist" in refusal(tmp_path / name)


def test_files_that_are_no_films(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "text.mov").write_text("Not a film.\n" * 99)
    (tmp_path / "text.png").write_text("Not a picture.")
    os.mkfifo(tmp_path / "pipe.mp4")
    cut_short(encode(tmp_path / "half.mp4", shot(0, 30)), 0.5)
    with av.open(str(tmp_path / "sound.m4a"), "w") as container:
        add_silence(container, container.add_stream("aac", 44100), 0.5)
    encode(tmp_path / "ictcp.mp4", shot(0, 1), colorspace=14)
    causes = {
        "ictcp.mp4": "colour space",
        "empty.mp4": "empty",
        "text.mov": "cannot be opened",
        "text.png": "not a readable picture",
        "pipe.mp4": "not an ordinary file",
        "half.mp4": "moov atom not found",
        "sound.m4a": "no video stream",
        "absent.mp4": "no such file",
    }
    for name, cause in causes.items():
        assert cause in refusal(tmp_path / name)


def test_size_limit(tmp_path):
    def strip(width):
        return [np.zeros((16, width, 3), np.uint8)]

    assert probe(encode(tmp_path / "8k.mp4", strip(8192))).width == 8192
    assert "8K" in refusal(encode(tmp_path / "more.mp4", strip(8200)))
    Image.new("1", (5000, 5000)).save(tmp_path / "square.png")
    assert "8K" in refusal(tmp_path / "square.png")


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_length_limit(tmp_path, suffix):
    def lasting(hours):
        stamps = range(0, hours * HOUR_MS + 1, HOUR_MS // 4)
        pictures = shot(0, len(stamps))
        return encode(tmp_path / f"{hours}{suffix}", pictures, "mpeg4", stamps_ms=stamps)

    assert frame_times(lasting(11))[-2] == 11 * 3600
    assert "12 hours" in refusal(lasting(13))


def test_length_limit_without_a_header(tmp_path):
    live = {"live": "1"}
    path = encode(
        tmp_path / "a.mkv", shot(0, 2), stamps_ms=[0, 13 * HOUR_MS], container_options=live
    )
    with pytest.raises(InputError, match="12 hours"):
        frame_times(path)
