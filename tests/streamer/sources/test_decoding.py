import io
import struct
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from srr.errors import InputError
from streamer import wav
from streamer.sources.media.decoding import Decoder
from tests.support.recordings import RATE, likeness, opened, played, save, save_tracks, voices


def decode(content, start=0, file=io.BytesIO, **options):
    with closing(Decoder(file(content), "the file", **options)) as decoder:
        return np.concatenate([np.zeros((0, decoder.channels)), *decoder.pieces(start)])


class Pipe(io.BytesIO):
    def seekable(self):
        return False


@pytest.mark.parametrize(
    ("name", "rate", "channels", "options"),
    [
        *[("a.wav", rate, 3, {}) for rate in (8000, 11025, 22050, 44100, 96000, 192000)],
        *[("a.wav", RATE, 16, {"subtype": x}) for x in ("PCM_U8", "PCM_24", "PCM_32", "DOUBLE")],
        ("a.wav", 8000, 2, {"subtype": "ULAW"}),
        ("a.wav", 48000, 5, {"format": "RF64", "subtype": "FLOAT"}),
        ("a.wav", 48000, 6, {"format": "WAVEX"}),
        *[(f"a.{kind}", 44100, 4, {}) for kind in ("flac", "aiff", "w64", "caf", "m4a", "mkv")],
        ("a.wv", RATE, 16, {"codec": "wavpack"}),  # more planes than a frame has room for inline
        *[("a.mp3", rate, 2, {}) for rate in (16000, 44100)],
        *[(f"a.{kind}", 48000, 4, {}) for kind in ("opus", "webm")],
    ],
)
def test_every_format_gives_the_samples_in_step_and_at_their_level(
    tmp_path, name, rate, channels, options
):
    said = voices(channels)
    heard = decode(save(tmp_path / name, said, rate, **options).read_bytes())
    assert 0 <= len(heard) - len(said) <= (400 if name.endswith("mkv") else 0)
    assert likeness(heard, said).min() > 0.9
    assert heard[: len(said)].std() == pytest.approx(said.std(), rel=0.1)


def with_length(content, length):
    at = content.index(b"data") + 4
    return content[:4] + bytes(4) + content[8:at] + struct.pack("<I", length) + content[at + 4 :]


@pytest.mark.parametrize("file", [io.BytesIO, Pipe])
@pytest.mark.parametrize("length", [0, 1, 8000, 2**31 - 1, 2**32 - 1])
def test_a_wav_is_read_to_its_true_end_whatever_its_header_says(tmp_path, length, file):
    content = save(tmp_path / "a.wav", voices(4)).read_bytes()
    np.testing.assert_array_equal(decode(with_length(content, length), file=file), decode(content))


@pytest.mark.parametrize("kind", ["WAV", "RF64", "CAF", "FLAC"])
def test_a_file_whose_recorder_was_killed_gives_what_was_written(tmp_path, kind):
    said, path = voices(4, 4), tmp_path / "a"
    with soundfile.SoundFile(path, "w", RATE, 4, "PCM_16", format=kind) as recorder:
        recorder.write(said)
        unfinished = path.read_bytes()[:-3]
    heard = decode(unfinished)
    assert len(heard) > 3.4 * RATE
    assert likeness(heard, said).min() > 0.999


@pytest.mark.parametrize("tag", [b"LIST" + struct.pack("<I", 9000), b"id3 \x28\x23\0\0", b"ID3\4"])
def test_tags_after_a_wavs_audio_are_not_played(tmp_path, tag):
    content = save(tmp_path / "a.wav", voices(2)).read_bytes()
    np.testing.assert_array_equal(decode(content + tag + b"x" * 9000), decode(content))


def test_a_wav_over_4_gib_is_read_past_its_wrapped_length(tmp_path):
    said = voices(8)
    content = save(tmp_path / "a.wav", said).read_bytes()
    head, audio = content[:44], content[44:]
    with (tmp_path / "long.wav").open("wb") as file:
        file.write(with_length(head, 2 * len(audio)) + audio)
        file.seek(2**32, io.SEEK_CUR)  # a hole, which takes no room on the disk
        file.write(audio)
    with opened(tmp_path / "long.wav") as source:
        assert source.duration == pytest.approx(2**32 / 16 / RATE + 4)
        assert likeness(source.read(source.duration - 2, 2).sum(1), said.sum(1)) > 0.999


JUNK = pytest.mark.parametrize("junk", [bytes, np.random.default_rng(1).bytes], ids=["0", "noise"])


def damaged(path, junk):
    """Spoils a twelfth of a recording. Gives its clean samples, the spoilt ones and the notices."""
    content = bytearray(save(path, voices(2, 12), 48000).read_bytes())
    clean = decode(content)
    middle, size = len(content) // 2, len(content) // 12
    content[middle : middle + size] = junk(size)
    path.write_bytes(content)
    with opened(path) as source:
        return clean, *played(source)


@JUNK
@pytest.mark.parametrize("name", ["a.flac", "a.m4a", "a.opus", "a.webm"])
def test_damage_in_mid_file_is_not_heard_and_keeps_the_clock(tmp_path, name, junk):
    clean, heard, notices = damaged(tmp_path / name, junk)
    assert abs(len(heard) - len(clean)) <= (32 if name == "a.webm" else 0)  # it counts whole ms
    lost = np.flatnonzero(np.isnan(heard[:, 0])) / RATE
    assert lost[0] > 4.5 and lost[-1] - lost[0] > 0.8
    if name != "a.webm":
        assert lost[-1] < 8.5
        assert likeness(heard[-2 * RATE :], clean[-2 * RATE :]).min() > 0.94
    assert [(n.code, n.participants) for n in notices] == [("lost_audio", ["A", "B"])]


@JUNK
@pytest.mark.parametrize("name", ["a.mp3", "a.aac"])
def test_damage_in_a_format_without_times_is_said_to_shift_the_rest(tmp_path, name, junk):
    _, heard, (notice,) = damaged(tmp_path / name, junk)
    assert 10.5 < len(heard) / RATE < 12.2
    assert notice.code == "lost_audio" and "may come too early" in notice.message


@pytest.mark.parametrize(("name", "tracks"), [("a.webm", 1), ("a.mkv", 1), ("a.mka", 3)])
def test_a_gap_between_intact_packets_is_silence(tmp_path, name, tracks):
    said = voices(tracks, 9)
    said[2 * RATE : 6 * RATE, 0] = 0
    path = save_tracks(tmp_path / name, said.T, 48000, sparse=True)
    with path.open("rb") as file, closing(Decoder(file, name)) as decoder:
        heard = np.concatenate(list(decoder.pieces()))[:, 0]
    assert not decoder.damage.places and not np.isnan(heard).any()
    assert not heard[3 * RATE : 5 * RATE].any()
    assert np.flatnonzero(np.abs(heard[4 * RATE :]) > 0.05)[0] / RATE == pytest.approx(2, abs=0.01)


def test_a_length_is_never_guessed_from_a_bit_rate(tmp_path):
    said = np.pad(voices(2, 3), [(20 * RATE, 0), (0, 0)])  # silence takes few bits
    with opened(save(tmp_path / "a.aac", said, 48000)) as source:
        assert source.duration in (None, pytest.approx(23, abs=0.1))


def test_a_title_that_is_not_utf8_is_still_a_name(tmp_path):
    path = save_tracks(tmp_path / "a.mka", voices(2).T, titles=["Ana", "Zo#"])
    path.write_bytes(path.read_bytes().replace(b"Zo#", "Zoë".encode("cp1252")))
    with opened(path) as source:
        assert [person.name for person in source.speakers] == ["Ana", "Zo?"]


def test_a_person_lost_to_a_surround_codecs_bass_channel_is_named(tmp_path):
    said = voices(6, 3)
    with pytest.raises(InputError, match=r"only the bass of channel 4.*FLAC"):
        opened(save(tmp_path / "a.m4a", said, 48000))
    with opened(tmp_path / "a.m4a", channels="1,2,3,5,6") as source:
        assert likeness(played(source)[0], np.delete(said, 3, axis=1)).min() > 0.9


@pytest.mark.parametrize("jump", [2, 600])
def test_one_broken_time_does_not_shift_what_follows(tmp_path, jump):
    said = voices(2, 8)
    content = bytearray(save(tmp_path / "a.ts", said, 48000).read_bytes())
    clean = decode(content)
    stamp = content.index(b"\0\0\1\xc0", len(content) // 3) + 9  # of an MPEG audio packet
    ticks = int.from_bytes(content[stamp + 1 : stamp + 3]) + 2 * (jump * 90_000 >> 15)
    content[stamp + 1 : stamp + 3] = ticks.to_bytes(2)
    heard = decode(content)
    assert len(heard) == pytest.approx(len(clean), abs=0.05 * RATE)
    assert likeness(heard[-RATE:], clean[-RATE:]).min() > 0.94


@pytest.mark.parametrize("length", [0, 8000, 0x7FFFF000, 2**31 - 1, 2**31, 2**32 - 1])
def test_a_placeholder_for_a_wavs_length_is_no_sign_of_a_cut(tmp_path, length):
    path = save(tmp_path / "a.wav", voices(4))
    path.write_bytes(with_length(path.read_bytes(), length))
    with opened(path) as source:
        assert not played(source)[1]


@pytest.mark.parametrize(
    ("name", "options"), [("a.flac", {}), ("a.wav", {}), ("a.wav", {"format": "RF64"})]
)
def test_a_cut_off_file_says_where_it_ends(tmp_path, name, options):
    path = save(tmp_path / name, voices(2, 10), **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with opened(path) as source:
        heard, notices = played(source)
    assert 4.5 < len(heard) / RATE <= 5
    assert "cut off after 5 s" in notices[0].message


@pytest.mark.parametrize("name", ["a.flac", "a.mp3"])
def test_gigabytes_of_nothing_after_the_audio_are_not_searched(tmp_path, name):
    with save(tmp_path / name, voices(2, 10)).open("r+b") as file:
        file.truncate(3 * 2**30)
    with (tmp_path / name).open("rb") as file:
        heard = np.concatenate(list(Decoder(file, name).pieces()))
        assert file.tell() < 2**28
    assert len(heard) > 9 * RATE


def test_wild_floats_are_not_heard(tmp_path):
    said = voices(2)
    said[100:104, 0] = np.nan, np.inf, -np.inf, 1e30
    soundfile.write(tmp_path / "a.wav", said, RATE, "FLOAT")
    heard = decode((tmp_path / "a.wav").read_bytes())
    assert np.argwhere(~np.isfinite(heard)).tolist() == [[i, 0] for i in range(100, 104)]
    assert not np.isinf(heard).any()


def test_a_change_of_rate_in_mid_file_keeps_the_clock(tmp_path):
    parts = [save(tmp_path / f"{r}.aac", voices(2, 3), r).read_bytes() for r in (48000, 32000)]
    assert len(decode(b"".join(parts))) / RATE == pytest.approx(6, abs=0.15)


@pytest.mark.parametrize("name", ["a.mkv", "a.mov"])
def test_a_track_that_starts_late_is_not_heard_until_then(tmp_path, name):
    said = voices(2, 3)
    path = save_tracks(tmp_path / name, said.T, codec="pcm_s16le", video=True, starts=[0, 1.5])
    heard = decode(path.read_bytes(), track=1)[:, 0]
    assert np.isnan(heard[:24000]).all()
    assert likeness(heard[24000:], said[:, 1]) > 0.999


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.m4a", "a.opus", "a.aac"])
def test_reading_from_the_middle_gives_the_same_sound(tmp_path, name):
    content = save(tmp_path / name, voices(2, 6), 48000).read_bytes()
    assert (
        likeness(decode(content, start=4), decode(content)[4 * RATE :]).min() > 0.94
    )  # within half a sample


def test_raw_samples_are_read_from_a_pipe():
    said = voices(3)
    heard = decode(said.astype("<f4").tobytes(), file=Pipe, raw=("f32le", RATE, 3))
    np.testing.assert_array_equal(heard, said)


def test_a_playlist_opens_nothing(tmp_path, monkeypatch):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    monkeypatch.chdir(tmp_path)
    save(tmp_path / "other.wav", voices(2))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.mp3"
        for name, text in {
            "a.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{url}\n#EXT-X-ENDLIST\n",
            "a.wav": "ffconcat version 1.0\nfile other.wav\n",
        }.items():
            (tmp_path / name).write_text(text)
            with pytest.raises(InputError, match=f"{name} is not audio"):
                opened(name)
        with pytest.raises(InputError, match="Download it"):
            opened(url)
        server.shutdown()
    assert asked == []


CHUNK = st.tuples(
    st.sampled_from([b"fmt ", b"data", b"ds64", b"LIST"]),
    st.integers(0, 40) | st.integers(0, 2**32 - 1),
    st.binary(max_size=40),
)


@given(st.sampled_from([b"RIFF", b"RF64"]), st.lists(CHUNK, max_size=5))
def test_any_wav_header_measures_no_more_than_the_file(magic, chunks):
    content = magic + b"\0\0\0\0WAVE" + b"".join(struct.pack("<4sI", *c[:2]) + c[2] for c in chunks)
    extent = wav.measure(io.BytesIO(content))
    assert extent is None or 0 <= (extent.seconds or 0) <= len(content)


@pytest.fixture(scope="module", params=["a.wav", "a.flac", "a.mp3", "a.m4a", "a.opus", "a.mkv"])
def small(request, tmp_path_factory):
    return save(tmp_path_factory.mktemp("fuzz") / request.param, voices(2, 0.5), 48000)


@given(edits=st.lists(st.tuples(st.integers(-900, 900), st.integers(0, 255)), max_size=6))
def test_a_mangled_file_is_read_or_refused(small, edits):
    content = bytearray(small.read_bytes())
    for at, value in edits:
        content[at] = value
    mangled = small.with_stem("mangled")
    mangled.write_bytes(content)
    with suppress(InputError), opened(mangled) as source:
        for block in source.blocks(60):
            if isinstance(block, np.ndarray):
                assert block.dtype == np.float32 and not np.isinf(block).any()
                assert block.shape[1] == len(source.speakers)
