"""Pitch, energy and syllables."""

import numpy as np
import pytest

from srr.clock import SAMPLE_RATE
from srr.frames import Frames
from srr.frontend.prosody import Prosody
from srr.simulation import voice
from srr.simulation.room import Room, mix
from tests.support import known_pitch
from tests.support.spoken import HEADSETS, HELD_OUT_VOICES, LAPELS, hear, speech_rates

LEVEL = Room(gain=(0, 0), knocks_a_minute=0)


def babble(voices, *utterances):
    return voice.stretch(utterances, voices, 0, 8 * SAMPLE_RATE, seed=1)


@pytest.mark.parametrize("hertz", [70, 85, 120, 200, 300, 400])
def test_low_and_high_voices_have_their_pitch_with_no_octave_jumps(hertz):
    dry = babble([voice.Voice(hertz)] * 2, voice.Utterance(0, 0.5, 7.5))
    semitones = 12 * np.log2(hear(mix(dry)).f0[:, 0] / hertz)
    assert np.isfinite(semitones).sum() > 350
    assert -3 < np.nanmin(semitones) < np.nanmax(semitones) < 5  # it was sung between -2 and 4


@pytest.mark.parametrize("room", [HEADSETS, LAPELS])
def test_two_who_talk_at_once_each_keep_their_own_pitch(room):
    voices = [voice.Voice(100), voice.Voice(230, 1.15)]
    f0 = hear(mix(babble(voices, voice.Utterance(0, 0.5, 6), voice.Utterance(1, 2, 8)), room)).f0
    assert np.nanmax(f0[:600, 0]) < 140
    assert np.nanmin(f0[:, 1]) > 140 and np.nanquantile(f0[:, 1], 0.02) > 190


def test_real_voices_match_their_laryngograph(data):
    dry, truth, places = known_pitch.in_turn(list(known_pitch.laryngograph_turns()), 2)
    f0 = hear(dry).f0
    mean, sd, low, high, median = known_pitch.turn_errors(f0, truth, places).mean(axis=0)
    assert known_pitch.gross_errors(f0, truth) == 0
    assert max(mean, sd, median) < 0.02
    assert max(low, high) < 0.12


def test_pitch_never_leaps_between_frames(minute):
    assert np.nanmax(np.abs(np.diff(np.log2(hear(minute[0]).f0), axis=0))) < 0.3


def test_energy_is_in_db_below_full_scale():
    dry = babble(voice.VOICES[:2], voice.Utterance(0, 0.5, 3.5), voice.Utterance(1, 4, 7, 0, -10))
    frames = hear(mix(dry, LEVEL))
    for person in range(2):
        found = np.nansum(10 ** (frames.energy[:, person] / 10)) * 160
        assert 10 * np.log10(found / np.square(dry[:, person]).sum()) == pytest.approx(0, abs=0.5)


@pytest.mark.parametrize("pace", [2.5, 4, 6])
def test_each_syllable_has_one_nucleus(pace):
    dry = babble([voice.Voice(150, pace=pace)] * 2, voice.Utterance(0, 1, 7))
    assert hear(mix(dry)).syllables.sum(axis=0) == pytest.approx([6 * pace, 0], rel=0.1)


def test_speech_rate_follows_the_transcripts(data):
    assert np.corrcoef(*speech_rates(HELD_OUT_VOICES, HEADSETS))[0, 1] >= 0.7


def test_speakers_who_share_a_channel_each_get_their_own_prosody():
    voices = [voice.Voice(100), voice.Voice(230, 1.15)]
    dry = babble(voices, voice.Utterance(0, 0.5, 3.5), voice.Utterance(1, 4, 7))
    speech = np.zeros((799, 2), bool)
    speech[50:350, 0] = speech[400:700, 1] = True
    prosody, samples = Prosody(1), dry.sum(axis=1, keepdims=True)
    early = prosody.feed(samples[:90_001], speech[:381, :1])
    late = Frames.join([prosody.feed(samples[90_001:], speech[381:]), prosody.finish()])
    assert np.array_equal(np.concatenate([early.speech[:, 0], late.speech[:, 0]]), speech[:, 0])
    assert np.nanmedian(early.f0) == pytest.approx(100, rel=0.1)
    assert np.nanmedian(late.f0[:, 1]) == pytest.approx(230, rel=0.1)
    assert late.syllables.sum(axis=0) == pytest.approx([0, 14], abs=2)
