"""Every kind of awkward file gives the same frames and times to each reader."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from filmgrammar.params.shots import ShotsParams
from filmgrammar.shots.detect import detect_shots
from filmgrammar.video.convert import Converter
from filmgrammar.video.decode import frame_times, read_pictures
from filmgrammar.video.discover import Film
from filmgrammar.video.encode import write_video
from filmgrammar.video.probe import VideoInfo, probe
from filmgrammar.video.size import fitted_size
from made_films import difference, encode, shot, shots

FILM = shots(20, 20)
X265 = {"preset": "ultrafast", "x265-params": "log-level=none:pools=none:frame-threads=1"}
FINE = {"qmax": 4, "bit_rate": 2_000_000}


def check(path, pictures=FILM, times=None, cut=20, tolerance=8):
    times = np.arange(len(pictures) + 1) / 25 if times is None else times
    read = list(read_pictures(path, long_side=1000))
    assert [picture.index for picture in read] == list(range(len(pictures)))
    assert [picture.time_s for picture in read] == pytest.approx(times[:-1], abs=1e-3)
    assert frame_times(path)[:-1].tolist() == [picture.time_s for picture in read]
    assert max(difference(a.rgb, b) for a, b in zip(read, pictures, strict=True)) < tolerance
    table = detect_shots(Film("film", path), ShotsParams())
    assert table["start_frame"].tolist() == [0, cut]
    assert table["end_frame"].tolist() == [cut, len(pictures)]
    assert table["end_s"].tolist() == pytest.approx([times[cut], times[-1]], abs=1e-3)
    assert table["warning"].isna().all()


@pytest.mark.parametrize(
    ("name", "codec", "settings"),
    [
        ("long-sound.mp4", "libx264", {"sound_s": 3}),
        ("long-sound.mkv", "libx264", {"sound_s": 3}),
        ("a.ts", "libx264", {"sound_s": 1}),
        ("a.m2ts", "libx264", {}),
        ("a.flv", "libx264", {"sound_s": 1}),
        ("a.nut", "libx264", {}),
        ("no-stamps.h264", "libx264", {}),
        ("reordered.avi", "libx264", {}),
        ("packed.avi", "mpeg4", {"max_b_frames": 2, **FINE}),
        ("a.mpg", "mpeg2video", {"max_b_frames": 2, "sound_s": 1, **FINE}),
        ("a.mxf", "mpeg2video", FINE),
        ("a.wmv", "wmv2", {"sound_s": 1, **FINE}),
        ("no-duration.webm", "libvpx", {"container_options": {"live": "1"}, "bit_rate": 10**6}),
        (
            "fragments.mp4",
            "libx264",
            {"container_options": {"movflags": "frag_keyframe+empty_moov"}},
        ),
        ("ten-bits.mp4", "libx265", {"pix_fmt": "yuv420p10le", "options": X265}),
        ("a.mov", "prores_ks", {"pix_fmt": "yuv422p10le"}),
        ("full-range.avi", "mjpeg", {"pix_fmt": "yuvj420p", **FINE}),
        ("rgb.mov", "png", {"pix_fmt": "rgba"}),
        ("-a b: 100%d é 映画.MP4", "libx264", {}),
    ],
)
def test_formats(tmp_path, name, codec, settings):
    check(encode(tmp_path / name, FILM, codec, **settings))


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
def test_variable_rate_and_late_start(tmp_path, suffix):
    stamps = 8000 + np.cumsum([0, *[40, 40, 120, 20, 600] * 8])[:40]
    path = encode(tmp_path / f"a{suffix}", FILM, stamps_ms=stamps.tolist())
    end_s = frame_times(path)[-1]
    assert 0 < end_s - (stamps[-1] - 8000) / 1000 <= 0.601
    check(path, times=np.append((stamps - 8000) / 1000, end_s))


def test_edit_list_hides_the_first_frames(tmp_path):
    check(encode(tmp_path / "a.mp4", FILM, stamps_ms=range(-200, 1400, 40)), FILM[5:], cut=15)


@pytest.mark.parametrize("claimed_ms", [300.0, 1e8])
def test_wrong_duration_in_the_header(tmp_path, claimed_ms):
    path = encode(tmp_path / "a.mkv", FILM)
    true, false = (b"\x44\x89\x88" + np.array(ms, ">f8").tobytes() for ms in (1600, claimed_ms))
    assert true in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(true, false))
    table = detect_shots(Film("a", path), ShotsParams())
    assert table["end_s"].tolist() == [0.8, 1.6]


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_rotation(tmp_path, turns, mirrored):
    def turn(_, stream):
        stream.set_display_rotation(90 * turns, hflip=mirrored)

    stored = [np.rot90(rgb[:, ::-1] if mirrored else rgb, -turns) for rgb in FILM]
    path = encode(tmp_path / "a.mp4", stored, prepare=turn)
    assert (probe(path).width, probe(path).height) == (160, 96)
    check(path)


def test_non_square_pixels(tmp_path):
    squeezed = [cv2.resize(rgb, (120, 96), interpolation=cv2.INTER_AREA) for rgb in FILM]
    check(encode(tmp_path / "a.mp4", squeezed, sample_aspect_ratio=Fraction(4, 3)))


@pytest.mark.parametrize("long_side", [160, 60], ids=["full size", "shrunk"])
@pytest.mark.parametrize(
    ("matrix", "levels", "rgb"),
    [
        (6, 1, (213, 50, 41)),  # BT.601
        (1, 1, (227, 65, 38)),  # BT.709
        (1, 2, (213, 71, 48)),  # and in full range
    ],
)
def test_colours_follow_the_films_matrix_and_range(matrix, levels, rgb, long_side):
    planes = np.repeat(np.uint8([100, 100, 200]), [160 * 96, 80 * 48, 80 * 48]).reshape(-1, 160)
    frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
    frame.colorspace, frame.color_range = matrix, levels
    info = VideoInfo(None, 160, 96, Fraction(25), stored_size=(160, 96))
    assert np.abs(Converter(info, fitted_size(160, 96, long_side))(frame) - np.array(rgb)).max() < 4


def test_odd_size_and_grey(tmp_path):
    grey = [np.repeat(rgb[:95, :159, 1:2], 3, 2) for rgb in FILM]
    check(encode(tmp_path / "a.mkv", grey, "ffv1", pix_fmt="gray"), grey)


def test_interlaced_frames_show_one_instant(tmp_path):
    woven = np.full((96, 160, 3), 30, np.uint8)
    woven[1::2] = 220
    path = encode(tmp_path / "a.mp4", [woven] * 3, options={"x264-params": "tff=1"})
    for long_side in (160, 40):
        rgb = next(read_pictures(path, long_side=long_side)).rgb
        assert rgb.shape[1] == long_side
        assert difference(rgb, 30) < 5


@pytest.mark.parametrize(("transfer", "codes"), [(16, (0.38, 0.58)), (18, (0.38, 0.75))])
def test_hdr_grey_and_white_look_as_in_sdr(tmp_path, transfer, codes):
    """BT.2408's levels for a grey card and for diffuse white."""
    rgb = np.repeat(np.round(np.multiply(codes, 255)), 32).astype(np.uint8)[None, :, None]
    path = tmp_path / "a.mp4"
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx265", 25, X265, width=64, height=64)
        stream.codec_context.pix_fmt, stream.codec_context.color_trc = "yuv420p10le", transfer
        container.mux(stream.encode(av.VideoFrame.from_ndarray(np.tile(rgb, (64, 1, 3)))))
        container.mux(stream.encode())
    shown = next(read_pictures(path, long_side=64)).rgb.astype(int)
    assert shown[32, 10] == pytest.approx([108] * 3, abs=8)
    assert shown[32, 54] == pytest.approx([226] * 3, abs=8)


@pytest.mark.parametrize(
    ("size", "aspect", "bar"), [((320, 192), 1, 0), ((80, 96), 2, 0), ((96, 96), 1, 32)]
)
def test_size_that_changes_midway(tmp_path, size, aspect, bar):
    later = [cv2.resize(rgb[:, bar : 160 - bar], size) for rgb in FILM[20:]]
    first = encode(tmp_path / "1.ts", FILM[:20])
    second = encode(tmp_path / "2.ts", later, sample_aspect_ratio=Fraction(aspect))
    path = tmp_path / "joined.ts"
    path.write_bytes(first.read_bytes() + second.read_bytes())
    barred = [np.pad(rgb[:, bar : 160 - bar], ((0, 0), (bar, bar), (0, 0))) for rgb in FILM[20:]]
    check(path, FILM[:20] + barred)


def test_recording_that_begins_between_key_frames(tmp_path):
    path = encode(tmp_path / "a.ts", shot(3, 25) + FILM)
    path.write_bytes(path.read_bytes()[188 * 12 :])
    check(path)


def test_first_real_video_stream_among_others(tmp_path):
    path = tmp_path / "a.mp4"
    with av.open(str(path), "w") as container:
        container.metadata["timecode"] = "01:02:03:04"  # also makes a data stream
        cover = container.add_stream("png", width=160, height=96, pix_fmt="rgb24")
        cover.disposition = av.stream.Disposition.attached_pic
        main, other = (container.add_stream("libx264", 25, width=160, height=96) for _ in "ab")
        for stream, pictures in ((cover, shot(2, 1)), (main, FILM), (other, shot(3, 45))):
            for rgb in pictures:
                container.mux(stream.encode(av.VideoFrame.from_ndarray(rgb)))
            container.mux(stream.encode())
    assert probe(path).start_timecode == "01:02:03:04"
    check(path)


def test_wanted_frames_are_scaled_and_never_enlarged(tmp_path):
    path = encode(tmp_path / "a.mp4", FILM)
    read = list(read_pictures(path, long_side=80, wanted=[3, 3, 21, 99]))
    assert [(p.index, p.time_s, p.rgb.shape) for p in read] == [
        (3, 0.12, (48, 80, 3)),
        (21, 0.84, (48, 80, 3)),
    ]
    assert not list(read_pictures(path, long_side=80, wanted=[]))


def test_stills_are_upright_films_of_one_frame(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(FILM[0])).save(tmp_path / "100%d.JPG", quality=95, exif=exif)
    Image.fromarray(FILM[0][..., 1].astype(np.uint16) * 257).save(tmp_path / "deep.png")
    for name, expected in (("100%d.JPG", FILM[0]), ("deep.png", FILM[0][..., 1:2])):
        (picture,) = read_pictures(tmp_path / name, long_side=500)
        assert difference(picture.rgb, expected) < 4
        assert detect_shots(Film("a", tmp_path / name), ShotsParams())["end_frame"].tolist() == [1]


def test_written_video_is_the_same_every_time(tmp_path):
    rate = Fraction(24000, 1001)
    for name in ("a.mp4", "b.mp4"):
        write_video(tmp_path / name, FILM, rate)
    assert (tmp_path / "a.mp4").read_bytes() == (tmp_path / "b.mp4").read_bytes()
    assert probe(tmp_path / "a.mp4").rate == rate
    check(tmp_path / "a.mp4", times=np.arange(41) / float(rate))
