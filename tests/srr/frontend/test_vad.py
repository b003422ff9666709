"""Who speaks when, in the rooms and recordings that people have."""

from dataclasses import replace

import numpy as np
import pytest
import soxr

from srr.clock import SAMPLE_RATE
from srr.frontend.vad import webrtc
from srr.hearing import Hearing
from srr.simulation import noises, voice
from srr.simulation.room import Mishap, Room, mix
from tests.support.spoken import (
    HEADSETS,
    HELD_OUT_VOICES,
    LAPELS,
    bridged,
    coded,
    detection_error,
    hear,
    spans,
    speak,
    timing,
)


def error(samples, truth):
    return detection_error(hear(samples).speech, truth)


def test_the_real_minute(minute):
    assert error(*minute) <= 0.09


def test_someone_who_breathes_into_the_microphone_is_not_a_talker(minute):
    speech = bridged(hear(minute[0]).speech)
    seconds = speech.sum(axis=0) / 100
    assert seconds[2] < 1.5
    assert [speech[start:end, 2].any() for start, end in spans(minute[1][:, 2])] == [True, True]
    assert (seconds[[0, 1, 3]] > 12).all()


@pytest.mark.parametrize("gain", [-12, 12])
@pytest.mark.parametrize("person", range(4))
def test_the_real_minute_with_one_gain_moved(minute, person, gain):
    samples, truth = minute
    assert error(samples * 10 ** (gain / 20 * (np.arange(4) == person)), truth) <= 0.11


@pytest.mark.parametrize("frames", [101, 777, 1300, 2345, 3150, 4200])
def test_the_real_minute_with_its_start_cut_off(minute, frames):
    samples, truth = minute
    assert error(samples[frames * 160 :], truth[frames:]) <= 0.11


def test_a_very_quiet_recording(minute):
    assert error(minute[0] / 100, minute[1]) <= 0.09


def test_a_recording_so_quiet_that_its_noise_rounds_to_zero(minute):
    assert error(np.rint(minute[0] * 2**15 / 16) / 2**15, minute[1]) <= 0.11


def test_a_recording_made_at_8_khz(minute):
    narrow = soxr.resample(soxr.resample(minute[0], SAMPLE_RATE, 8000), 8000, SAMPLE_RATE)
    assert error(narrow, minute[1]) <= 0.11


def test_a_constant_offset_is_not_sound(minute):
    assert error(minute[0] + np.float32([0.05, -0.01, 0, 0.2]), minute[1]) <= 0.09


@pytest.mark.parametrize("coding", [("libmp3lame", "mp3"), ("libopus", "ogg")])
def test_a_recording_with_lossy_coding(minute, coding):
    samples = np.stack([coded(channel, *coding) for channel in minute[0].T], axis=1)
    assert error(samples, minute[1]) <= 0.11


def test_unused_channels_are_silent_and_change_little(minute):
    samples, _ = minute
    rng = np.random.default_rng(0)
    hiss = rng.normal(0, 1e-4, len(samples))
    hum = np.resize(noises.hum(60, rng), len(samples)) / 100 + hiss[::-1]
    speech = hear(np.column_stack([samples, 0 * hiss, hiss, hum]).astype(np.float32)).speech
    assert not speech[:, 4:].any()
    assert detection_error(speech[:, :4], hear(samples).speech) < 0.02


@pytest.mark.parametrize(("room", "most"), [(HEADSETS, 0.05), (LAPELS, 0.08)])
def test_simulated_rooms(talk, room, most):
    assert error(mix(talk[0], room), talk[1]) <= most


@pytest.mark.parametrize("room", [HEADSETS, LAPELS])
def test_gains_30_db_apart(talk, room):
    samples = mix(talk[0], replace(room, gain=(-10, -10))) * 10 ** np.float32([0.75, -0.75] * 2)
    assert error(samples, talk[1]) <= 0.1


def test_a_calls_tracks_with_no_leakage_and_silence_between_turns(talk):
    assert error(*talk) <= 0.06


def test_a_calls_tracks_with_lossy_coding(talk):
    tracks = np.stack([coded(track, "libopus", "ogg") for track in talk[0].T], axis=1)
    assert error(tracks, talk[1]) <= 0.05


@pytest.mark.parametrize("people", [1, 2, 3, 8, 16])
def test_groups_of_any_size(data, people):
    order = np.arange(3200) // 200 % people
    truth = (order[:, None] == np.arange(people)) & (np.arange(3200) % 200 > 40)[:, None]
    assert error(mix(speak(truth, HELD_OUT_VOICES), HEADSETS), truth) <= 0.05


def test_synthetic_voices():
    truth = np.zeros((2000, 4), bool)
    utterances = [voice.Utterance(index % 4, 2 * index + 0.5, 2 * index + 2) for index in range(10)]
    for utterance in utterances:
        truth[round(utterance.start * 100) : round(utterance.end * 100), utterance.person] = True
    dry = voice.stretch(utterances, voice.VOICES, 0, 20 * SAMPLE_RATE, seed=0)
    assert error(mix(dry), truth) <= 0.05


def test_it_is_good_within_the_first_seconds(data):
    truths = [timing("ES2008d", start, 5) for start in range(300, 900, 60)]
    found = [
        hear(mix(speak(truth, np.roll(HELD_OUT_VOICES, seed), seed), HEADSETS, seed)).speech
        for seed, truth in enumerate(truths)
    ]
    assert detection_error(np.concatenate(found), np.concatenate(truths)) <= 0.08


@pytest.mark.parametrize("gain", [-15, 15])
@pytest.mark.parametrize("person", [0, 3])
def test_it_follows_a_change_of_gain(talk, person, gain):
    room = replace(HEADSETS, gain=(-8, -4), mishaps=[Mishap("gain", person, 20, gain=gain)])
    speech = hear(mix(talk[0], room)).speech
    assert detection_error(speech, talk[1]) <= 0.1
    assert detection_error(speech[3000:], talk[1][3000:]) <= 0.06


@pytest.mark.parametrize(("room", "of_eight"), [(HEADSETS, 7), (LAPELS, 6)])
def test_overlaps_and_back_channels_are_kept(data, room, of_eight):
    truth = np.zeros((3000, 3), bool)
    truth[50:, 0] = truth[2000:2400, 2] = True
    for start in range(400, 2000, 200):
        truth[start : start + 35, 1] = True
    speech = bridged(hear(mix(speak(truth, HELD_OUT_VOICES), room)).speech)
    assert speech[2000:2400, [0, 2]].mean(axis=0).min() > 0.85
    assert sum(speech[start:end, 1].any() for start, end in spans(truth[:, 1])) >= of_eight


@pytest.mark.parametrize("kind", ["taken off", "muted"])
def test_a_voice_with_no_microphone_is_not_given_to_a_neighbour(talk, kind):
    dry, truth = talk
    person = truth[3000:].sum(axis=0).argmax()
    speech = hear(mix(dry, replace(HEADSETS, mishaps=[Mishap(kind, person, 30)]))).speech
    others = np.arange(4) != person
    false = bridged(speech)[3000:, others] & ~bridged(truth)[3000:, others]
    assert false.sum() < 0.1 * truth[3000:, person].sum()


def test_breath_knocks_and_hum_are_not_speech():
    room = Room(breath=(-5, 10), hum=(15, 30), knocks=(-5, 10), knocks_a_minute=10)
    assert hear(mix(np.zeros((60 * SAMPLE_RATE, 4), np.float32), room)).speech.mean() < 0.003


def test_nothing_is_speech_without_webrtcvads_consent(minute, monkeypatch):
    monkeypatch.setattr(webrtc.webrtcvad.Vad, "is_speech", lambda *_: False)
    assert not hear(minute[0]).speech.any()


def test_the_meters_show_levels_and_light_up_soon(minute):
    samples, truth = minute
    hearing = Hearing(4)
    assert np.isnan(hearing.meters()[0]).all()
    readings = []
    for block in samples.reshape(-1, 1600, 4):
        hearing.feed(block)
        readings.append(hearing.meters())
    levels, lights = map(np.array, zip(*readings, strict=True))
    assert levels[10:50, 3].mean() == pytest.approx(-33, abs=4)
    starts = [(start, who) for who in range(4) for start, _ in spans(bridged(truth)[:, who])]
    soon = [lights[start // 10 : (start + 30) // 10, who].any() for start, who in starts]
    assert np.mean(soon) > 0.8
    assert lights[:, 2].mean() < 0.04
