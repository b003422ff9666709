"""The rooms that the detector learns from, and the paths from each source to each microphone."""

from functools import cache

import numpy as np

from benchmarks.vad_training.noises import equaliser
from srr.clock import SAMPLE_RATE
from srr.simulation.acoustics import TAPS, distances, impulse_responses, own_path

SEATS, ROOMS = 6, 60
_NEARNESS = {"headsets": (-42, -22), "lapels": (-24, -10), "call": (-42, -15)}
"""dB: the direct sound from 1 m away, against the wearer's."""


@cache
def _room(index, on_table):
    """Responses and distances, (microphones, sources). The last source is a loudspeaker."""
    rng = np.random.default_rng([index, on_table])
    size = rng.uniform([4, 3.6, 2.4], [10, 7, 3.8])
    half = np.minimum(rng.uniform([0.8, 0.65], [2, 1.2]), size[:2] / 2 - 0.5)
    centre = size[:2] / 2 + rng.uniform(-1, 1, 2) * (size[:2] / 2 - half - 0.4)
    angle = 2 * np.pi * (np.arange(SEATS) + rng.uniform(0, 0.35, SEATS)) / SEATS
    outward = np.column_stack([np.cos(angle), np.sin(angle)])
    mouths = np.column_stack([centre + outward * half, rng.uniform(1.05, 1.3, SEATS)])
    microphones = mouths + rng.uniform(-0.05, 0.05, (SEATS, 3)) - (0, 0, 0.1)
    if on_table:
        microphones[:, :2] -= outward * rng.uniform(0.05, min(0.5, half.min() / 2), (SEATS, 1))
        microphones[:, 2] = rng.uniform(0.72, 0.9)
    speaker = [*centre, 0.85] if rng.random() < 0.5 else rng.uniform(0.1, 0.9, 3) * size
    sources = np.vstack([mouths, speaker])
    responses = impulse_responses(size, rng.uniform(0.2, 0.75), microphones, sources)
    return responses.astype(np.float32), distances(microphones, sources)


def paths(layout, channels, unmiked, noises, rng):
    """Paths (channels, sources, taps) from the wearers, the unmiked and the noises, in that order.

    Also says which wearers are remote. They hear nothing of the room, which may hear them late.
    """
    responses, metres = _room(int(rng.integers(ROOMS)), layout == "phones")
    people = channels + unmiked
    seat = np.append(np.resize(rng.permutation(SEATS), people), [SEATS] * noises).astype(int)
    if speaker := unmiked and rng.random() < 0.4:
        seat[people - 1] = SEATS
    remote = np.zeros(channels, bool)
    if layout == "call":
        remote[rng.integers(2) :] = True
    elif channels > 1 and rng.random() < 0.08:
        remote[-1] = True
    seat[:channels][remote] = SEATS

    result = np.zeros((channels, len(seat), TAPS), np.float32)
    nearness = rng.uniform(*_NEARNESS.get(layout, (0, 0)))
    ring = rng.uniform(0.55, 1.1) if rng.random() < 0.8 else rng.uniform(0.05, 0.5)
    plain, colour = rng.random() < 0.07 and layout != "phones", rng.uniform(0, 4)
    echo, lateness = rng.uniform(-28, 18), int(rng.uniform(0, 0.3) * SAMPLE_RATE)
    for channel in range(channels):
        at = seat[channel] % SEATS
        scale = metres[at, at] if layout == "phones" else 10 ** (rng.normal(nearness, 2) / 20)
        for source, origin in enumerate(seat):
            if source == channel:
                path = own_path(responses[at, at], metres[at, at])
                path[1:] *= ring * scale / metres[at, at]
            elif remote[channel]:
                continue
            else:
                origin = (origin + 3) % SEATS if origin == at else origin
                path = responses[at, origin] * scale * 10 ** (rng.normal(0, 1 + colour / 3) / 20)
                direct = np.abs(path).argmax()
                path[direct + 24 :] *= ring
                if plain:  # as from a mixing desk, with no delay
                    path = np.append(path[direct:], np.zeros(direct))
                path = np.fft.irfft(np.fft.rfft(path) * equaliser(TAPS, rng, colour))
                path[-200:] = 0
                if source < channels and remote[source]:
                    path *= 10 ** (rng.normal(echo, 2) / 20) / np.linalg.norm(path)
                    path = np.pad(path, (lateness, 0))[:TAPS]
            result[channel, source] = path
    if speaker:
        result[:, people - 1] *= 10 ** (rng.uniform(-5, 8) / 20)
    return result, remote
