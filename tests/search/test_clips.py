"""Clips and contact sheets, of films whose every frame shows its number."""

from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from filmgrammar.errors import InputError
from filmgrammar.exports.write import write_table
from filmgrammar.search.excerpt import Excerpts
from filmgrammar.video.decode import frame_times, read_pictures
from filmgrammar.video.probe import probe
from made_films import encode
from made_tables import NTSC, command, cut, guessed, together

EDGES = (0, 1, 23, 26, 49, 77, 90)
B_FRAMES = {"x264-params": "scenecut=0:bframes=3:b-adapt=0:open-gop=1"}
UNEVEN_MS = np.r_[0, np.random.default_rng(0).integers(15, 90, 89).cumsum()].tolist()


def numbered(count=EDGES[-1], size=(64, 128)):
    """The upper half holds the number in eight bars. The lower is dark, to tell up from down."""
    pictures = np.zeros((count, *size, 3), np.uint8)
    bits = np.unpackbits(np.arange(count, dtype=np.uint8)[:, None], axis=1)
    pictures[:, :32, :128] = 255 * bits.repeat(16, axis=1)[:, None, :, None]
    return list(pictures)


def numbers_in(path, turns=0):
    with av.open(str(path)) as container:
        pictures = [np.rot90(f.to_ndarray(format="gray"), turns) for f in container.decode(video=0)]
    return [int(np.packbits(picture[16, 8:128:16] > 128)[0]) for picture in pictures]


def clips_of(film, edges=EDGES):
    info = probe(film)
    table = cut("film", edges, info.rate, info.start_timecode, times=frame_times(film), path=film)
    write_table(table, film.with_name("t.csv"))
    command("find", film.with_name("t.csv"), "--clips", film.with_name("clips"))
    return sorted(film.with_name("clips").iterdir()), table


@pytest.mark.parametrize(
    ("name", "settings", "is_sought"),
    [
        ("a.mp4", {"options": B_FRAMES, "rate": NTSC}, True),
        ("a.mkv", {"options": B_FRAMES, "rate": NTSC}, True),
        ("a.mp4", {"options": B_FRAMES, "stamps_ms": UNEVEN_MS}, True),
        ("a.mp4", {"stamps_ms": [8000 + 40 * n for n in range(90)]}, True),
        ("a.mxf", {"codec": "mpeg2video", "max_b_frames": 2, "gop_size": 12}, True),
        ("a.ts", {"options": B_FRAMES}, False),
        ("a.avi", {"codec": "mpeg4", "max_b_frames": 2}, False),
    ],
)
def test_clips_are_exact_to_the_frame(tmp_path, monkeypatch, name, settings, is_sought):
    if is_sought:
        monkeypatch.setattr(Excerpts, "counted", pytest.fail)
    film = encode(tmp_path / name, numbered(), **settings)
    clips, table = clips_of(film)
    times = frame_times(film)
    for clip, shot in zip(clips, table.itertuples(), strict=True):
        assert numbers_in(clip) == list(range(shot.start_frame, shot.end_frame))
        wanted = times[shot.start_frame : shot.end_frame + 1] - shot.start_s
        assert frame_times(clip)[:-1] == pytest.approx(wanted[:-1], abs=0.0012)
        with av.open(str(clip)) as container:
            assert container.duration / av.time_base == pytest.approx(wanted[-1], abs=0.002)


def test_frames_are_counted_where_seeking_finds_others(tmp_path, monkeypatch):
    monkeypatch.setattr("filmgrammar.search.excerpt.LEAD_S", -1.5)
    clips, _ = clips_of(encode(tmp_path / "a.mp4", numbered()), (0, 30, 60))
    assert [numbers_in(clip) for clip in clips] == [list(range(30)), list(range(30, 60))]


@pytest.mark.parametrize(("degrees", "mirrored"), [(90, False), (180, False), (270, True)])
def test_clips_are_upright(tmp_path, degrees, mirrored):
    def turn(_, stream):
        stream.set_display_rotation(degrees, hflip=mirrored)

    film = encode(tmp_path / "a.mov", numbered(8), prepare=turn, sample_aspect_ratio=Fraction(2))
    clips, _ = clips_of(film, (0, 5, 8))
    (wanted,) = read_pictures(film, long_side=256, wanted=[5])
    (shown,) = read_pictures(clips[1], long_side=256, wanted=[0])
    assert probe(clips[1]).orientation == type(probe(film).orientation)()
    assert shown.rgb.shape[0] / shown.rgb.shape[1] == wanted.rgb.shape[0] / wanted.rgb.shape[1]
    resized = np.array(Image.fromarray(shown.rgb).resize(wanted.rgb.shape[1::-1]))
    assert np.abs(resized.astype(int) - wanted.rgb).mean() < 3


def test_odd_sizes_hdr_and_timecode_are_kept(tmp_path):
    colours = {"pix_fmt": "yuv444p10le", "color_trc": 16, "color_primaries": 9, "colorspace": 9}
    film = encode(
        tmp_path / "a.mov",
        numbered(8, (65, 129)),
        prepare=lambda container, _: container.metadata.update(timecode="23:59:59:22"),
        **colours,
    )
    clips, _ = clips_of(film, (0, 5, 8))
    assert probe(clips[1]).start_timecode == "00:00:00:02"
    with av.open(str(clips[1])) as container:
        frame = next(container.decode(video=0))
    assert (frame.width, frame.height, frame.color_trc, frame.color_primaries) == (129, 65, 16, 9)
    assert frame.format.name == "yuv444p10le"


def with_beeps(path, codec, rate, sound_from_s, pictures_from_s):
    """A beep begins with frames 10, 40 and 70. The sound ends before the pictures do."""
    with av.open(str(path), "w") as container:
        pictures = container.add_stream("libx264", 25, B_FRAMES, width=128, height=64, gop_size=25)
        sound = container.add_stream(codec, rate, layout="stereo")
        for number, rgb in enumerate(numbered()):
            frame = av.VideoFrame.from_ndarray(rgb)
            frame.pts, frame.time_base = number + round(pictures_from_s * 25), Fraction(1, 25)
            container.mux(pictures.encode(frame))
        container.mux(pictures.encode())
        time_s = np.arange(round(sound_from_s * rate), round((pictures_from_s + 3.3) * rate)) / rate
        is_on = (time_s - pictures_from_s - 0.4) % 1.2 < 0.1
        wave = (0.5 * np.sin(2 * np.pi * 1000 * time_s) * is_on).astype("f4")
        for at in range(0, len(wave), 1024):
            frame = av.AudioFrame.from_ndarray(
                np.tile(wave[at : at + 1024], (2, 1)), "fltp", "stereo"
            )
            frame.sample_rate, frame.time_base = rate, Fraction(1, rate)
            frame.pts = round(sound_from_s * rate) + at
            container.mux(sound.encode(frame))
        container.mux(sound.encode())
    return path


@pytest.mark.parametrize(
    ("name", "codec", "rate", "sound_from_s", "pictures_from_s"),
    [
        ("a.mp4", "aac", 44100, 0, 0),
        ("a.mov", "pcm_s16le", 96000, 0.3, 0),
        ("a.mkv", "flac", 22050, 0, 0.6),
        ("a.ts", "mp2", 48000, 1.2, 1),
    ],
)
def test_sound_stays_with_its_frame(tmp_path, name, codec, rate, sound_from_s, pictures_from_s):
    film = with_beeps(tmp_path / name, codec, rate, sound_from_s, pictures_from_s)
    clips, table = clips_of(film, (0, 33, 62, 90))
    for clip, beep, shot in zip(clips, (10, 40, 70), table.itertuples(), strict=True):
        with av.open(str(clip)) as container:
            stream = container.streams.audio[0]
            frames = list(container.decode(stream))
            length_s = stream.duration * float(stream.time_base)
        loud = np.abs(np.concatenate([frame.to_ndarray()[0] for frame in frames])) > 0.2
        heard_s = frames[0].time + loud.argmax() / frames[0].sample_rate
        assert heard_s == pytest.approx((beep - shot.start_frame) / 25, abs=0.002)
        assert length_s == pytest.approx(shot.end_s - shot.start_s, abs=0.002)


def test_a_missing_or_changed_film_costs_no_other(tmp_path):
    films = {name: encode(tmp_path / f"{name}.mp4", numbered(10)) for name in "abc"}
    Image.new("RGB", (8, 8)).save(tmp_path / "d.png")
    tables = [cut(f"../{name}", (0, 10), path=path) for name, path in films.items()]
    write_table(together(*tables, cut("d", (0, 1), path=tmp_path / "d.png")), tmp_path / "t.csv")
    films["a"].unlink()
    encode(films["b"], numbered(12))
    with pytest.raises(InputError, match=r"a\.mp4: no such film.*\n.*b\.mp4: has changed"):
        command("find", tmp_path / "t.csv", "--clips", tmp_path / "clips")
    assert sorted(p.name for p in (tmp_path / "clips").iterdir()) == ["_._c-0001.mp4", "d-0001.png"]


def test_no_clip_or_sheet_replaces_a_film(tmp_path):
    film = encode(tmp_path / "a-0001.mp4", numbered(4))
    Image.new("RGB", (8, 8)).save(still := tmp_path / "b.png")
    write_table(
        together(cut("a", (0, 4), path=film), cut("b", (0, 1), path=still)), tmp_path / "t.csv"
    )
    for words in (["--clips", tmp_path], ["--sheet", still]):
        with pytest.raises(InputError, match="also an input"):
            command("find", tmp_path / "t.csv", *words)


def test_the_sheet_shows_each_found_shot(tmp_path):
    colours = np.repeat(255 * np.eye(3, dtype=np.uint8), 10, axis=0)
    film = encode(tmp_path / "a.mp4", [np.full((36, 64, 3), colour) for colour in colours])
    write_table(guessed(cut("a", (0, 10, 20, 30), path=film)), tmp_path / "t.csv")
    command("find", tmp_path / "t.csv", "--scale", "LS,MS", "--sheet", tmp_path / "s.png")
    sheet = np.array(Image.open(tmp_path / "s.png"))
    assert sheet.shape[1] == 612 and sheet[90, [150, 450]].argmax(axis=1).tolist() == [1, 2]
    command("find", tmp_path / "t.csv", "--scale", "ECU", "--sheet", tmp_path / "s.png")
    assert Image.open(tmp_path / "s.png").width == 312
