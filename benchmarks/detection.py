"""Speech detection error beside webrtcvad's and Silero's, on real and simulated microphones.

python -m benchmarks.detection

Error is missed plus false speech over true speech, in 10 ms frames, summed over the channels, with
pauses of up to 300 ms bridged on both sides and no collar.
"""

from dataclasses import replace
from itertools import permutations

import numpy as np

from benchmarks import peers
from srr.clock import FRAME_RATE, SAMPLE_RATE
from srr.simulation.room import Mishap, mix
from tests.support import spoken
from tests.support.spoken import HEADSETS, HELD_OUT_VOICES, LAPELS, bridged, detection_error, hear

MEETINGS = ("ES2003b", "ES2005c", "ES2007b", "ES2009d", "ES2012c", "EN2004a", "IB4003", "IN1005")
"""Nothing was trained or tuned on these."""
START, SECONDS = 300, 120
MISHAPS = (
    Mishap("gain", 0, 30, 70, gain=24),
    Mishap("muted", 1, 50, 65),
    Mishap("taken off", 2, 90),
)
ROOMS = {
    "headsets": HEADSETS,
    "lapels": LAPELS,
    "headsets, gains ±15 dB": replace(HEADSETS, gain=(-15, 15)),
    "lapels, gains ±15 dB": replace(LAPELS, gain=(-15, 15)),
    "headsets, mishaps": replace(HEADSETS, mishaps=MISHAPS),
}
DETECTORS = ("srr", "webrtcvad", "webrtcvad, loudest", "Silero", "Silero, loudest")


def detections(samples):
    webrtc, silero, loudest = peers.webrtc(samples), peers.silero(samples), peers.loudest(samples)
    return hear(samples).speech, webrtc, webrtc & loudest, silero, silero & loudest


def errors(recordings):
    """Each detector's error over all of these samples and their truths."""
    wrong, speech = np.zeros(len(DETECTORS)), 0
    for samples, truth in recordings:
        frames = bridged(truth).sum()
        wrong += [detection_error(found, truth) * frames for found in detections(samples)]
        speech += frames
    return wrong / speech


def simulated(room):
    for seed, meeting in enumerate(MEETINGS):
        truth = spoken.timing(meeting, START, SECONDS)
        dry = spoken.speak(truth, np.roll(HELD_OUT_VOICES, seed), seed)
        yield mix(dry, room, seed), spoken.into_microphones(truth, room)


def variants(samples, truth):
    """The real minute, changed in each way."""
    people = np.arange(samples.shape[1])
    orders = list(permutations(people))[5::6]
    yield "reordered", [(samples[:, order], truth[:, order]) for order in orders]
    gains = [10 ** (gain / 20 * (people == person)) for person in people for gain in (-12, 12)]
    yield "a gain moved 12 dB", [(samples * gain.astype(np.float32), truth) for gain in gains]
    cuts = (1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 40)
    yield "start cut", [(samples[cut * SAMPLE_RATE :], truth[cut * FRAME_RATE :]) for cut in cuts]


def row(name, figures):
    cells = "".join(f"{f:{len(d) + 4}.1%}" for d, f in zip(DETECTORS, figures, strict=True))
    print(f"{name:36}{cells}{figures[0] / min(figures[1:]):16.2f}", flush=True)


def main():
    print(f"{'':36}" + "".join(f"    {detector}" for detector in DETECTORS) + "   srr/best peer")
    minute = spoken.real_minute()
    row("Real minute", errors([minute]))
    for name, recordings in variants(*minute):
        row(f"  worst, {name}", np.max([errors([one]) for one in recordings], axis=0))
    for name, room in ROOMS.items():
        row(f"Simulated {name}", errors(simulated(room)))


if __name__ == "__main__":
    main()
