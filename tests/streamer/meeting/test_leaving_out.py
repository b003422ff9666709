"""Nothing is stored or played of someone who is left out."""

import numpy as np
import pytest
import soundfile

import srr
from srr.clock import SAMPLES_PER_FRAME
from srr.events import Label
from srr.frames import Frames
from streamer.meeting.batch import analyse
from streamer.settings import Settings
from streamer.sources.opening import open_source
from tests.support.meetings import Scripted, stretch
from tests.support.serving import recorded, serve


@pytest.fixture(scope="module")
def minute(real_minute):
    """The real minute's samples, and who speaks in each by the reference."""
    samples = soundfile.read(real_minute, dtype="float32")[0]
    [timeline] = srr.read_rttm(real_minute.with_suffix(".rttm")).values()
    speech = Frames.join(list(timeline.frames())).speech.repeat(SAMPLES_PER_FRAME, axis=0)
    return samples[: len(speech)], speech[: len(samples)]


def check_without_b(sound, minute):
    samples, speech = minute
    sound, neighbours = sound[: len(samples)], samples[:, [0, 2, 3]].sum(axis=1)
    alone, others = speech[:, 1] & (speech.sum(axis=1) == 1), speech[:, [0, 3]].any(axis=1)
    assert np.mean(sound[alone] == 0) > 0.9
    assert np.sum((sound - neighbours)[others] ** 2) < 0.01 * np.sum(neighbours[others] ** 2)


@pytest.mark.parametrize("size", [1600, 160_000])
def test_kept_audio_is_silent_in_every_channel_while_they_speak_alone(minute, tmp_path, size):
    samples, _ = minute
    source = Scripted([samples[at : at + size] for at in range(0, len(samples), size)], "replay")
    analyse(source, Settings(exclude=["B"], keep_audio=True), tmp_path)
    channels, _ = soundfile.read(tmp_path / "audio.wav")
    assert len(channels) == len(samples) and not channels[:, 1].any()
    check_without_b(channels.sum(axis=1), minute)
    check_without_b(soundfile.read(tmp_path / "mix.wav")[0], minute)


def test_so_is_a_replays_sound_even_ahead_of_the_analysis(minute, real_minute, tmp_path):
    pieces = []
    with serve("replay", real_minute, "--exclude", "B", "--speed", 0.1) as served:
        for start in (0, 30):
            (tmp_path / "heard.wav").write_bytes(served.get("/audio", start=start, seconds=30))
            pieces.append(soundfile.read(tmp_path / "heard.wav")[0])
    check_without_b(np.concatenate(pieces), minute)


@pytest.mark.parametrize(
    ("settings", "labelled"),
    [(Settings(), {"A", "B"}), (Settings(exclude=["A"]), {"B"}), (Settings(roles=False), set())],
)
def test_reference_roles_are_stored_only_where_estimates_are(tmp_path, settings, labelled):
    source = Scripted([stretch(0, 1)], "replay")
    source.reference = [Label(who, 0, 1, "gatekeeper") for who in "AB"]
    record = recorded(analyse(source, settings, tmp_path))
    assert {x["participant"] for event in record for x in event.get("labels", [])} == labelled


def test_names_in_another_order_leave_out_the_right_person(tmp_path):
    for name, column in zip(["Ana", "Ben", "Cy", "Di"], stretch(0, 20).T, strict=True):
        soundfile.write(tmp_path / f"{name}.wav", column, 16_000)
    settings = Settings(names=["Di", "Cy", "Ben", "Ana"], exclude=["Ana"])
    record = recorded(analyse(open_source([str(tmp_path)], settings), settings, tmp_path / "out"))
    assert record[0]["participants"][0] == {"id": "A", "name": "Ana"}
    assert "A" not in {event["participant"] for event in record if event["type"] == "turn"}


def test_the_limit_counts_only_those_who_are_analysed(tmp_path):
    lines = (f"SPEAKER m 1 {2 * n} 1 <NA> <NA> s{n} <NA> <NA>\n" for n in range(21))
    (path := tmp_path / "crowd.rttm").write_text("".join(lines))
    four, five = (Settings(exclude=[f"s{n}" for n in range(count)]) for count in (4, 5))
    with pytest.raises(srr.SrrError, match=r"17 people.*--exclude"):
        analyse(open_source([str(path)], four), four, tmp_path / "out")
    record = recorded(analyse(open_source([str(path)], five), five, tmp_path / "out"))
    assert sum(event["type"] == "turn" for event in record) == 16
