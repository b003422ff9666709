"""The simulated meetings that the detector learns from: as unlike each other as may be."""

from functools import cache
from typing import NamedTuple

import numpy as np

from benchmarks.vad_training import devices, noises, rooms, voices
from srr.clock import FRAME_RATE, SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.simulation import noises as body
from srr.simulation.acoustics import Convolver
from srr.simulation.room import VOICE_LEVEL
from tests.support.needs import DATA
from tests.support.spoken import bridged, spans, timing

FRAMES = 32 * FRAME_RATE
LENGTH = FRAMES * SAMPLES_PER_FRAME
VOICE = 10 ** (VOICE_LEVEL / 20)
# No figure is reported on the IS and TS series.
TIMINGS = sorted(path.stem for path in DATA.glob("ami/forced_aligned/[IT]S*.rttm"))
_CHANNELS = {1: 0.04, 2: 0.42, 3: 0.18, 4: 0.315, 6: 0.035, 8: 0.007, 16: 0.003}
_LAYOUTS = {"headsets": 0.42, "lapels": 0.21, "phones": 0.22, "call": 0.15}
_MISHAPS = {None: 0.72, "gain": 0.1, "muted": 0.07, "taken off": 0.06, "unused": 0.05}


class Meeting(NamedTuple):
    """A simulated meeting's audio, and the truth about it."""

    samples: np.ndarray
    """(samples, channels)."""
    speech: np.ndarray
    """(frames, channels): the wearer speaks into the microphone."""
    others: np.ndarray
    """(frames,): a voice with no microphone speaks."""
    snr: np.ndarray
    """(frames, channels): the dB by which the wearer would stand above the noise."""


def pick(rng, odds):
    return list(odds)[rng.choice(len(odds), p=list(odds.values()))]


def meeting(seed):
    rng = np.random.default_rng(seed)
    channels, layout = pick(rng, _CHANNELS), pick(rng, _LAYOUTS)
    unmiked = 0 if layout == "call" else pick(rng, {0: 0.6, 1: 0.3, 2: 0.1})
    dry, speech = _talk(channels, unmiked, rng)
    wet, snr, remote = _room_sound(dry, channels, layout, rng)
    others, speech = speech[:, channels:].any(axis=1), speech[:, :channels].copy()

    victim, mishap, start = rng.integers(channels), pick(rng, _MISHAPS), rng.integers(FRAMES)
    during = slice(start, start + rng.integers(300, FRAMES))
    if mishap == "unused":
        during = slice(0, FRAMES)
    elif mishap == "taken off" and layout in ("phones", "call"):
        mishap = None
    if mishap in ("taken off", "muted", "unused"):
        others[during] |= speech[during, victim] & (channels > 1) & ~remote[victim]
        speech[during, victim] = False
    if mishap == "taken off":
        dry[victim, _samples(during)] *= rng.uniform(0.01, 0.06)

    for channel, voice, spoken in zip(wet, dry, speech.T, strict=False):
        # The direct sound changes as the wearer turns their head.
        channel += voice * noises.wander(LENGTH, rng, 2, 0.5 if layout == "phones" else 1.5)
        _add_body_sounds(channel, spoken, layout, rng)
    _add_noises(wet, snr, rng)
    _through_devices(wet, remote.any(), rng)
    if layout == "call" and rng.random() < 0.3:  # tracks with nothing but the voices
        wet[remote], snr[:, remote] = dry[remote], 60
    if mishap == "gain":
        wet[victim, _samples(during)] *= 10 ** (rng.uniform(-18, 22) / 20)
    elif mishap in ("muted", "unused"):
        hiss = _noise(rng, rng.choice([noises.steady, noises.tonal]))[0] * _gain(-45)
        hiss *= mishap == "unused" and rng.random() < 0.6
        wet[victim, _samples(during)], snr[during, victim] = hiss[_samples(during)], 60
    _skew(wet, speech, rng)
    return Meeting(_recorded(wet, rng).T, speech, others, snr)


def _room_sound(dry, channels, layout, rng):
    """All that the microphones get from the room, their SNR in each frame, and who is remote."""
    shared = [_noise(rng) for _ in range(rng.random() < 0.3)]
    paths, remote = rooms.paths(layout, channels, len(dry) - channels, len(shared), rng)
    paths[range(channels), range(channels), 0] = 0  # the wearers' direct sound
    quiet = rng.uniform(20, 45) if layout == "phones" else rng.uniform(28, 60)
    snr = quiet + rng.normal(0, 3, channels)
    wet = np.array([_noise(rng, noises.steady)[0] * _gain(-level) for level in snr])
    sources = [*dry]
    for sound, masking in shared:
        below, reach = rng.uniform(3, 35), np.linalg.norm(paths[:, -1], axis=1) + 1e-9
        sources.append(sound * _gain(-below) / reach.max())
        snr = np.minimum(snr, below - masking - 20 * np.log10(reach / reach.max()))
    return wet + Convolver(paths).feed(np.array(sources)), np.tile(snr, (FRAMES, 1)), remote


def _through_devices(wet, is_call, rng):
    for channel in np.flatnonzero(rng.random(len(wet)) < 0.7):
        wet[channel] = devices.response(wet[channel], rng)
    for effect, share in devices.CHAIN.items():
        if rng.random() < (0.7 if is_call and effect is devices.gate else share):
            for channel in np.flatnonzero(rng.random(len(wet)) < rng.choice([0.5, 1])):
                wet[channel] = effect(wet[channel], VOICE, rng)


def _samples(frames):
    return slice(frames.start * SAMPLES_PER_FRAME, frames.stop * SAMPLES_PER_FRAME)


def _gain(decibels):
    return float(VOICE * 10 ** (decibels / 20))


def _talk(channels, unmiked, rng):
    """Dry voices (people, samples), the unmiked last, and their speech (frames, people)."""
    people, columns = channels + unmiked, []
    while len(columns) < people:
        whole = timing(rng.choice(TIMINGS))
        start = rng.integers(len(whole) - FRAMES)
        part = whole[start : start + FRAMES]
        part = part[:, np.argsort(-part.sum(axis=0) * rng.uniform(0.1, 1, part.shape[1]))]
        # More people mostly take over turns, and do not add as many again.
        if columns and rng.random() < 0.8:
            taken = np.roll(np.arange(FRAMES) < FRAMES // 2, rng.integers(FRAMES))[:, None]
            columns, part = [*(np.transpose(columns) & ~taken).T], part & taken
        columns += [*part.T]
    wanted = np.array(columns[:people])[rng.permutation(people)]
    if rng.random() < 0.15:  # a heated stretch, with much overlap
        wanted[0] |= np.roll(wanted[-1], rng.integers(FRAMES))
    if rng.random() < 0.03:
        wanted[:] = False
    kinds = {voices.read: 0.52, voices.spontaneous: 0.44, voices.synthetic: 0.04}
    kind = pick(rng, kinds) if rng.random() < 0.5 else None
    dry, speech = zip(
        *(voices.talker(w, rng, kind or pick(rng, kinds)) for w in wanted), strict=True
    )
    gains = 10 ** (rng.normal(0, 2.5, (people, 1)) / 20)
    return np.array(dry) * gains.astype(np.float32), np.transpose(speech)


@cache
def _noise_bank(kind, index):
    return noises.draw(np.random.default_rng([list(noises.KINDS).index(kind), index]), kind)


def _noise(rng, kind=None):
    kind = kind or pick(rng, noises.KINDS)
    sound, masking = _noise_bank(kind, int(rng.integers(1200 * noises.KINDS[kind])))
    return np.resize(np.roll(sound, rng.integers(len(sound))), LENGTH), masking


def _add_noises(wet, snr, rng):
    """Noise at the microphones: in some or all, the same or not, and throughout or for a while."""
    for _ in range(pick(rng, {0: 0.4, 1: 0.48, 2: 0.12})):
        sound, masking = _noise(rng)
        same, share, below = rng.random() < 0.4, rng.choice([0.4, 1]), rng.uniform(3, 28)
        spread = rng.choice([1, 5])
        for channel in np.flatnonzero(rng.random(len(wet)) < share):
            level = rng.uniform(-18, 3) if rng.random() < 0.07 else rng.normal(below, spread)
            start, end = 0, FRAMES
            if rng.random() < 0.2:
                start, end = np.sort(rng.integers(-FRAMES // 2, FRAMES * 1.5, 2)).clip(0, FRAMES)
            span = _samples(slice(start, end))
            shifted = sound if same else np.roll(sound, rng.integers(LENGTH))
            wet[channel, span] += shifted[span] * _gain(-level)
            snr[start:end, channel] = np.minimum(snr[start:end, channel], level - masking)


@cache
def _body_sound(kind, index):
    return kind(np.random.default_rng(index)).astype(np.float32)


def _add_body_sounds(channel, speech, layout, rng):
    """Breath, mostly in pauses, and the knocks and rustles of handling a microphone."""

    def add(kind, frame, below):
        sound = _body_sound(kind, int(rng.integers(800)))
        place = channel[max(frame, 0) * SAMPLES_PER_FRAME :][: len(sound)]
        place += sound[: len(place)] * _gain(-below)

    breath = rng.uniform(-8, 35) if layout in ("headsets", "call") else rng.uniform(12, 45)
    talking = bridged(speech)
    frames = [*np.cumsum(rng.uniform(100, 600, 32)).astype(int), *spans(talking)[::2, 1]]
    for frame in frames:
        if frame < FRAMES and not talking[frame : frame + 30].any():
            kind = pick(rng, {body.puff: 0.4, body.rustle: 0.3, body.inhalation: 0.3})
            add(kind, frame, rng.normal(breath, 4) + 12 * (kind is body.inhalation))
    for start, _ in spans(talking)[::2]:
        add(body.inhalation, start - rng.integers(45, 80), rng.normal(breath + 14, 4))
    for _ in range(rng.poisson(rng.uniform(0, 6))):
        add(
            rng.choice([body.knock, body.knock, body.rustle]),
            rng.integers(FRAMES),
            rng.uniform(-8, 25),
        )


def _skew(wet, speech, rng):
    """Separate devices are a few milliseconds apart, and a wireless one may be far later."""
    most = pick(rng, {0: 0.72, 0.012: 0.12, 0.05: 0.1, 0.3: 0.06})
    for channel in range(len(wet) if most < 0.3 else 1):
        shift = int(rng.uniform(0, most) * SAMPLE_RATE)
        wet[channel] = np.roll(wet[channel], shift)
        speech[:, channel] = np.roll(speech[:, channel], round(shift / SAMPLES_PER_FRAME))


def _recorded(wet, rng):
    """Through each channel's gain and the converter, whose hiss does not follow the gain."""
    spread = pick(rng, {3: 0.35, 8: 0.35, 17: 0.3})
    overall = rng.normal(-5, 7) if rng.random() < 0.9 else rng.uniform(-45, -10)
    gains = 10 ** ((overall + rng.uniform(-spread, spread, (len(wet), 1))) / 20)
    wet *= gains.astype(np.float32)
    if rng.random() < 0.35:
        level = min(overall - rng.uniform(25, 55), 20 * np.log10(gains.min()) - 14)
        for channel in wet:
            channel += _noise(rng, noises.steady)[0] * _gain(level)
    return wet.clip(-1, 1)
