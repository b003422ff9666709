"""Diarisation with the real segmentation model, on real and simulated audio."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from srr.analysis.analyser import Analyser
from srr.clock import FRAME_RATE, SAMPLE_RATE
from srr.events import Notice, Participant, Turn
from srr.frames import Mic
from srr.frontend.diarisation.diariser import RECORDED, Diariser
from srr.frontend.diarisation.live import DiarisingFrontEnd
from streamer.segmenter import load_segmenter
from tests.support import one_microphone as one


@pytest.fixture(scope="module")
def segmenter(segmentation_model, data):
    """The model, which hears each window only once."""
    model = load_segmenter(Path(segmentation_model))
    remembering = cache(lambda window: model(np.frombuffer(window, np.float32)))
    return lambda audio: remembering(audio.tobytes())


@pytest.fixture(scope="module")
def three(data):
    """Three people introduce themselves for ten seconds each, and then two of them overlap."""
    return one.taking_turns([(0, 0, 10), (1, 10.5, 20.5), (2, 21, 31), (1, 32, 37), (0, 35, 41)])


@pytest.fixture(scope="module")
def live(segmenter, three):
    return one.heard(DiarisingFrontEnd(segmenter, 2), three.audio)


def test_the_real_minute_has_three_talkers(segmenter):
    meeting = one.real_minute_summed()
    score = one.score(one.first_pass(segmenter, meeting.audio), meeting)
    assert score.voices == 3
    assert score.error < 0.3
    assert score.share_error < 0.06


def test_a_recordings_voices_come_in_order_at_any_gain(segmenter, three):
    found = one.first_pass(segmenter, three.audio)
    assert (three.speech.T.astype(int) @ found).argmax(axis=1).tolist() == [0, 1, 2]
    assert (one.first_pass(segmenter, three.audio / 32) != found).mean() < 0.01


def test_a_recording_heard_in_parts_keeps_its_voices(segmenter, three):
    diariser = Diariser(segmenter, replace(RECORDED, batch=4, memory=4), people=None, most=16)
    early, late = diariser.feed(three.audio), diariser.finish()
    assert early.shape == (2000, 2)
    found = np.concatenate([np.pad(early, [(0, 0), (0, 1)]), late])
    assert found.shape == three.speech.shape
    assert found[3200:3500].sum(axis=0).argmax() == found[1500:2000].sum(axis=0).argmax()
    assert found[3800:4100].sum(axis=0).argmax() == found[:1000].sum(axis=0).argmax()


def test_overlaps_are_kept_without_their_prosody(live):
    overlapped = live.speech.sum(axis=1) > 1
    assert live.speech[3500:3700, :2].all(axis=1).mean() > 0.25
    assert np.isnan(live.f0[overlapped]).all()
    assert np.isnan(live.energy[overlapped]).all()
    assert np.isfinite(live.f0[3200:3500, 1]).mean() > 0.3


def test_blocks_change_nothing_and_the_stated_delay_holds(segmenter, three, live):
    front_end, rng, fed, given = DiarisingFrontEnd(segmenter, 2), np.random.default_rng(0), 0, 0
    while fed < len(three.audio):
        block = three.audio[fed : fed + rng.integers(4000), None]
        frames = front_end.feed(block).widened(3, Mic.ABSENT)
        assert np.array_equal(frames.speech, live.speech[given : given + len(frames)])
        assert np.array_equal(frames.mic, live.mic[given : given + len(frames)])
        fed, given = fed + len(block), given + len(frames)
        assert fed / SAMPLE_RATE - given / FRAME_RATE <= front_end.delay
    assert given + len(front_end.finish()) == len(three.speech)


def test_a_sound_check_learns_each_voice_and_a_latecomer_joins(segmenter, three):
    people = [Participant(id, id, shared=True) for id in "AB"]
    analyser = Analyser(people, front_end=DiarisingFrontEnd(segmenter, 2))
    check, meeting = np.split(three.audio[:, None], [21 * SAMPLE_RATE])
    for part, learnt in zip(np.split(check, 2), ([1, 0], [1, 1]), strict=True):
        analyser.calibrate(part)
        assert [person.learnt for person in analyser.levels().people] == learnt

    events = analyser.feed(meeting) + analyser.finish()
    (joined,) = [e for e in events if isinstance(e, Notice) and e.code == "joined"]
    assert joined.participants == ["C"]
    assert joined.t < 9
    assert analyser.roster.members[2].shared
    long = [
        e.participant
        for e in events
        if isinstance(e, Turn) and e.start > 10.5 and e.end - e.start > 2
    ]
    assert long == ["B", "A"]
    assert analyser.delay < 2


def test_the_first_speaker_keeps_their_place_when_a_second_has_said_more(segmenter):
    meeting = one.taking_turns([(1, 0, 5.5), (2, 6, 20), (1, 20.5, 25)])
    speech = one.heard(DiarisingFrontEnd(segmenter, 2), meeting.audio).speech
    assert [speech[at : at + 300].sum(axis=0).argmax() for at in (100, 1700, 2200)] == [0, 1, 0]


def test_audio_that_is_missing_is_not_heard(segmenter, three):
    audio = three.audio[: 9 * SAMPLE_RATE].copy()
    audio[6 * SAMPLE_RATE : 8 * SAMPLE_RATE] = np.nan
    frames = one.heard(DiarisingFrontEnd(segmenter, 2), audio)
    assert (frames.mic[600:800] == Mic.UNHEARD).all()
    assert not frames.speech[600:800].any()
    assert frames.speech[:600, 0].mean() > 0.8


def test_a_muted_microphone_is_dead(segmenter):
    frames = one.heard(DiarisingFrontEnd(segmenter, 2), np.zeros(5 * SAMPLE_RATE, np.float32))
    assert (frames.mic[-100:] == Mic.DEAD).all()


@pytest.mark.parametrize("samples", [0, 1, 160, 200, 5000])
def test_next_to_no_audio_gives_its_frames(segmenter, three, samples):
    frames = one.heard(DiarisingFrontEnd(segmenter, 2), three.audio[:samples])
    assert len(frames) == samples // 160
