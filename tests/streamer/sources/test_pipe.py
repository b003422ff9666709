import io
import os
import pty
import shutil
import struct
import subprocess
import threading
from contextlib import ExitStack, closing, suppress

import numpy as np
import pytest
import soundfile

from srr.errors import InputError, SettingsError, SrrError
from srr.events import Notice
from streamer.blocks import Gap
from streamer.settings import load_settings
from streamer.sources import ahead
from streamer.sources.pipe import PipeSource
from tests.support.needs import SRR, need
from tests.support.talkers import conversation
from tests.support.virtual_room import pitches_in, tones

PITCHES = [200, 300, 400, 500]
RAW = {"raw_rate": 16_000, "raw_channels": 4}


def wav(samples, rate=48_000, claimed=None):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, format="WAV")
    data = file.getvalue()
    return data if claimed is None else data[:40] + struct.pack("<I", claimed) + data[44:]


def raw(pitches, seconds):
    return (tones(pitches, seconds, 16_000) * 32767).astype("<i2").tobytes()


class Pipe:
    def __init__(self, stack):
        self.reading, self._writing = os.pipe()
        self._stack = stack
        self._file = stack.enter_context(io.FileIO(self._writing, "wb"))

    def write(self, data, end=False):
        def write():
            with suppress(OSError, ValueError):
                self._file.write(data)
                if end:
                    self._file.close()

        threading.Thread(target=write, daemon=True).start()

    def source(self, live=False, patient=False, **capture):
        settings = load_settings(capture=capture)
        source = PipeSource(settings, live=live, patient=patient, descriptor=self.reading)
        return self._stack.enter_context(closing(source))


@pytest.fixture
def pipe():
    with ExitStack() as stack:
        yield Pipe(stack)


def whole(source):
    return np.concatenate(list(source.blocks(0.5)))


@pytest.mark.parametrize("claimed", [None, 0, 0x7FFF_F000, 0x8000_0000, 0xFFFF_FFFF])
def test_wav_is_read_to_its_end_whatever_length_its_writer_guessed(pipe, claimed):
    pipe.write(wav(tones(PITCHES, 2), claimed=claimed), end=True)
    samples = whole(pipe.source())
    assert len(samples) == 32_000
    assert pitches_in(samples) == PITCHES


@pytest.mark.parametrize("form", ["wav", "flac", "ogg", "matroska", "nut", "s24le", "f32le"])
def test_what_ffmpeg_writes(tmp_path, form):
    need(shutil.which("ffmpeg"), "no ffmpeg")
    (tmp_path / "in.wav").write_bytes(wav(tones(PITCHES, 2)))
    capture = {"raw_rate": 48_000, "raw_channels": 4, "raw_encoding": form}
    settings = load_settings(capture=capture if form.endswith("le") else {})
    command = ["ffmpeg", "-v", "error", "-i", tmp_path / "in.wav", "-f", form, "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as ffmpeg:
        samples = whole(PipeSource(settings, descriptor=ffmpeg.stdout.fileno()))
    assert len(samples) == pytest.approx(32_000, abs=500)
    assert pitches_in(samples[1000:]) == PITCHES


def test_channels_are_chosen_and_a_torn_last_sample_is_dropped(pipe):
    pipe.write(raw(PITCHES, 1) + b"\1\2\3", end=True)
    samples = whole(pipe.source(channels="4,1", **RAW))
    assert samples.shape == (16_000, 2)
    assert pitches_in(samples) == [500, 200]


@pytest.mark.parametrize(
    ("data", "capture", "message"),
    [
        (b"", {}, "ended before any audio"),
        (b"", RAW, "ended before any audio"),
        (raw(PITCHES, 1), {}, "--raw-rate and --raw-channels"),
        (wav(tones([200], 1)), {}, "The pipe has only one channel.*--people"),
        (wav(tones([200, 300], 1)), {"channels": "1,3"}, "no 3. Choose from 1 to 2"),
    ],
    ids=["empty", "empty raw", "no header", "mono", "no such channel"],
)
def test_a_pipe_that_will_not_do_says_why(pipe, data, capture, message):
    pipe.write(data, end=True)
    with pytest.raises(SrrError, match=message):
        pipe.source(**capture)


@pytest.mark.parametrize("seconds", [2, 30], ids=["stalled writer", "waiting writer"])
def test_stopping_in_mid_pipe_prints_the_reason_alone(pipe, tmp_path, seconds):
    pipe.write(wav(tones(PITCHES, seconds), claimed=0xFFFF_FFFF))
    command = [*SRR, "analyse", "-", "--names", "Ana,Ben", "--out", tmp_path / "out"]
    result = subprocess.run(command, stdin=pipe.reading, capture_output=True)
    os.close(pipe.reading)  # or the writer would wait for ever
    [line] = result.stderr.splitlines()
    assert b"4 people and 2 names" in line


def test_a_terminal_is_no_pipe():
    ends = pty.openpty()
    with pytest.raises(InputError, match="there is none"):
        PipeSource(load_settings(), descriptor=ends[1])
    for end in ends:
        os.close(end)


def test_raw_audio_needs_its_whole_description():
    with pytest.raises(SettingsError, match="both its rate and its number of channels"):
        load_settings(capture={"raw_rate": 48_000})


def test_audio_comes_as_it_arrives_and_a_silent_writer_holds_nothing_up(pipe):
    pipe.write(wav(tones(PITCHES, 1), claimed=0xFFFF_FFFF))
    source, count = pipe.source(), 0
    for block in source.blocks(5):
        count += len(block)
        if count > 14_000:
            source.close()
    assert 14_000 < count <= 16_000


def test_no_part_of_a_packet_waits_for_the_next(pipe):
    pipe.write(raw(PITCHES, 0.128), end=True)  # two of FFmpeg's packets
    lengths = [len(block) for block in pipe.source(**RAW).blocks(0.1) if len(block)]
    assert lengths in ([2048], [1024, 1024])


def test_a_fast_writer_is_held_back(pipe):
    pipe.write(raw(PITCHES, 60), end=True)
    blocks = pipe.source(**RAW).blocks(0.1)
    count = len(next(blocks))
    threading.Event().wait(1)
    assert not pipe._file.closed
    assert count + sum(map(len, blocks)) == 60 * 16_000


@pytest.mark.parametrize("live", [False, True])
def test_zeros_reach_the_front_end_as_they_are(pipe, live):
    pipe.write(raw([200, 0, 400, 500], 5), end=True)
    blocks = pipe.source(live=live, **RAW).blocks(0.1)
    samples = np.concatenate([block for block in blocks if isinstance(block, np.ndarray)])
    assert samples[:, 1].tolist() == [0] * 5 * 16_000


@pytest.mark.parametrize("seconds", [0.07, 10])
def test_at_full_speed_a_late_speaker_is_silent_as_in_a_file(pipe, seconds):
    pipe.write(raw([200, 0, 0, 500], 5) + raw([0, 300, 0, 500], 5), end=True)
    notice, *blocks = pipe.source(patient=True, **RAW).blocks(seconds)
    assert (notice.participants, notice.message) == (["C"], "Channel 3 is unused: empty.")
    samples = np.concatenate(blocks)
    assert np.isnan(samples).sum(axis=0).tolist() == [0, 0, 10 * 16_000, 0]
    assert pitches_in(samples[5 * 16_000 :, [1, 3]]) == [300, 500]


def test_at_full_speed_a_mix_is_nobody(pipe):
    voices = tones([200, 300, 400], 2, 16_000)
    pipe.write(wav(np.column_stack([voices, voices.mean(axis=1)]), 16_000), end=True)
    notice, *blocks = pipe.source(patient=True).blocks(1)
    assert "Channel 4 is unused: a mix" in notice.message
    assert np.isnan(np.concatenate(blocks)).mean(axis=0).tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("gains", [[1, 1, 1, 1], [0, 1, 0, 0], [0, 0, 0, 0]])
def test_at_full_speed_a_pipe_with_no_conversation_is_refused(pipe, gains):
    pipe.write(wav(conversation(2, 3)[:, :1] * gains, 16_000), end=True)
    with pytest.raises(InputError, match=r"at most one microphone.*--people"):
        whole(pipe.source(patient=True))


def test_reading_ahead_is_bounded_and_loses_nothing(pipe, monkeypatch):
    monkeypatch.setattr(ahead, "MOST_BYTES", 100_000)
    pipe.write(raw([200, 0, 400, 500], 5) + raw(PITCHES, 1), end=True)
    samples = whole(pipe.source(patient=True, **RAW))
    assert len(samples) == 6 * 16_000
    assert not np.isnan(samples).any()
    assert pitches_in(samples[5 * 16_000 :]) == PITCHES


def test_the_clock_runs_on_while_a_live_pipe_stalls(pipe):
    pipe.write(raw(PITCHES, 1))
    codes, unheard = [], 0
    for block in pipe.source(live=True, **RAW).blocks(0.1):
        if isinstance(block, Gap):
            unheard += block.samples
        elif isinstance(block, Notice):
            codes.append(block.code)
            if len(codes) == 1:
                pipe.write(raw(PITCHES, 1), end=True)
    assert codes == ["device_lost", "device_back"]
    assert unheard > 2 * 16_000
