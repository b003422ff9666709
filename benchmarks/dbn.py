"""The CPU time of one update of each 2011 model, evidence included, by the size of the group.

    python -m benchmarks.dbn

The timing is made up to be hard: turns are short, so that everyone holds the floor in each window
and follows many others. Each turn has all nine prosodic measures, and the models are made to use
them, as they would after training on audio.
"""

import statistics
import time
from dataclasses import replace

import numpy as np

from srr.clock import to_frames
from srr.frames import Frames
from srr.roles.dbn import Dbn
from srr.roles.files import load_model
from srr.roles.model import SpeakerMetadata, judge
from srr.turns.conversation import windows

TARGETS_MS = {2: None, 4: 5, 7: None, 8: None, 16: 50}
SECONDS = 1200


def crowded(people: int) -> Frames:
    rng, frames = np.random.default_rng(0), Frames.silent(to_frames(SECONDS), people)
    start = 0
    while start < len(frames):
        for person in rng.permutation(people):
            turn = np.s_[start : start + rng.integers(40, 120), person]
            frames.speech[turn] = True
            frames.f0[turn], frames.energy[turn] = rng.normal((150, -26), (20, 3))
            frames.syllables[turn] = rng.uniform(0.03, 0.06)
            start = turn[0].stop + 10
    noise = rng.normal(size=frames.f0.shape).astype(np.float32)
    return replace(frames, f0=frames.f0 + noise, energy=frames.energy + noise)


def main() -> None:
    print("model  people  median ms  worst ms  target ms")
    for name in ("dbn1", "dbn2", "dbn3"):
        shipped = load_model(name)
        model = Dbn(shipped.info, {**shipped.arrays(), "measured": np.ones(9)})
        for people, target in TARGETS_MS.items():
            metadata, taken = (
                SpeakerMetadata(formal_roles=(("PM", "ID", "UI", "ME") * 4)[:people]),
                [],
            )
            ends = range(to_frames(60), to_frames(SECONDS), to_frames(20))
            for window in windows([crowded(people)], ends, window=to_frames(60)):
                began = time.process_time()
                judge(model, window, metadata)
                taken.append(1000 * (time.process_time() - began))
            median, worst = statistics.median(taken), max(taken)
            print(f"{name:5}  {people:6}  {median:9.1f}  {worst:8.1f}  {target or '':>9}")


if __name__ == "__main__":
    main()
