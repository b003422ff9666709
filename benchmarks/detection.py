"""Speech detection error beside Silero's and webrtcvad's, on real and simulated microphones.

python -m benchmarks.detection

Error is missed plus false speech over true speech, in 10 ms frames, summed over the channels, with
pauses of up to 300 ms bridged on both sides and no collar. "Nearest" keeps a peer's speech only in
the channel that is furthest above its noise floor. The detector was trained on none of these
clips, readers, timings, noise generators or rooms. It has heard the real pairs' speakers elsewhere.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks import peers
from srr.simulation.room import Mishap, mix
from tests.support import background, spoken
from tests.support.spoken import HEADSETS, HELD_OUT_VOICES, LAPELS, PHONES, bridged, hear

MEETINGS = ("ES2003b", "ES2005c", "ES2007b", "ES2009d", "ES2012c", "EN2004a", "IB4003", "IN1005")
START, SECONDS = 300, 120
MISHAPS = (
    Mishap("gain", 0, 30, 70, gain=24),
    Mishap("muted", 1, 50, 65),
    Mishap("taken off", 2, 90),
)
DETECTORS = ("srr", "Silero", "Silero, nearest", "webrtcvad", "webrtcvad, nearest")


def detections(samples):
    webrtc, silero, nearest = peers.webrtc(samples), peers.silero(samples), peers.nearest(samples)
    found = hear(samples).speech, silero, silero & nearest, webrtc, webrtc & nearest
    return np.array([bridged(speech) for speech in found])


@cache
def talks():
    """Dry voices, and who speaks in each frame. The one who says most comes first."""
    truths = [spoken.timing(meeting, START, SECONDS) for meeting in MEETINGS]
    truths = [truth[:, np.argsort(-truth.sum(axis=0))] for truth in truths]
    return [
        (spoken.speak(truth, np.roll(HELD_OUT_VOICES, seed), seed), truth)
        for seed, truth in enumerate(truths)
    ]


def in_room(room):
    for seed, (dry, truth) in enumerate(talks()):
        yield mix(dry, room, seed), spoken.into_microphones(truth, room)


def conditions():
    """Each row's name, and its recordings with their truths."""
    for name, clips in {"minute": [spoken.real_minute()], "pairs": [*spoken.real_pairs()]}.items():
        yield f"Real {name}, quiet", clips
        for noise, kind in background.NOISES.items():
            yield f"  {noise}", [(background.with_noise(*clip, kind), clip[1]) for clip in clips]
    yield "Simulated headsets", in_room(HEADSETS)
    yield "  with mishaps", in_room(replace(HEADSETS, mishaps=MISHAPS))
    yield "Simulated lapels", in_room(LAPELS)
    yield "  gains ±15 dB, fixed noise", in_room(replace(LAPELS, gain=(-15, 15), hiss=-60))
    for late in (0.06, 0.3):
        calls = [(spoken.call_with_echo(dry, late), truth[:, :2]) for dry, truth in talks()]
        yield f"Simulated call, echo at {late * 1000:.0f} ms", calls
    yield "Simulated phones", in_room(PHONES)


def score(recordings):
    """Each detector's error, and its worst error in anyone's share of the talk."""
    wrong, worst, speech = 0, 0, 0
    for samples, truth in recordings:
        found, truth = detections(samples), bridged(truth)
        wrong, speech = wrong + (found != truth).sum(axis=(1, 2)), speech + truth.sum()
        shares = found.sum(axis=1) / found.sum(axis=(1, 2)).clip(1)[:, None]
        worst = np.maximum(worst, np.abs(shares - truth.sum(axis=0) / truth.sum()).max(axis=1))
    return wrong / speech, worst


def unmiked():
    """The second talker has no lapel: the share of their solo speech that a neighbour is given."""
    given, speech, noticed = 0, 0, 0
    for samples, truth in in_room(LAPELS):
        samples, truth = np.delete(samples, 1, axis=1), bridged(truth)
        alone = truth[:, 1] & (truth.sum(axis=1) == 1)
        given += detections(samples)[:, alone].any(axis=2).sum(axis=1)
        noticed += bridged(hear(samples).others)[alone].sum()
        speech += alone.sum()
    return given / speech, noticed / speech


def row(name, figures):
    cells = "".join(f"{f:{len(d) + 4}.1%}" for d, f in zip(DETECTORS, figures, strict=False))
    print(f"{name:40}{cells}", flush=True)


def main():
    print(f"{'':40}" + "".join(f"    {detector}" for detector in DETECTORS))
    for name, recordings in conditions():
        error, share = score(recordings)
        row(name, error)
    row("  worst error in a share of talk", share)
    given, noticed = unmiked()
    row("Unmiked speech given to a lapel", given)
    row('  heard as "Other voices"', [noticed])


if __name__ == "__main__":
    main()
