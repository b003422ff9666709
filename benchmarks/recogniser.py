"""What must hold of the default recogniser beyond its labels, and what an update costs.

    python -m benchmarks.recogniser [--quick]

Whatever is scored against labels uses models that have met none of the meeting's speakers. The
rest uses the shipped model. `--quick` measures only the update time.
"""

import argparse
import statistics
import time
from dataclasses import replace

import numpy as np

from srr.clock import to_frames
from srr.corpus.ami import Corpus
from srr.events import ROLES
from srr.frames import Frames, Mic
from srr.roles.files import load_model
from srr.roles.model import NEUTRAL, SpeakerMetadata, judge
from srr.training.folds import speaker_folds
from srr.training.recogniser import extract, fit, predict
from srr.training.recogniser.augmentation import in_memory, joined_at, with_vad_errors
from srr.training.recogniser.examples import clip_examples
from srr.training.targets import UNLABELLED
from srr.turns.conversation import windows
from tests.support.groups import even_discussion, probabilities, reordered, whole, with_silent
from tests.support.needs import DATA

GATEKEEPER, PROTAGONIST = ROLES.index("gatekeeper"), ROLES.index("protagonist")
SAMPLE = ("ES2002d", "IS1004b", "TS3005d", "IB4003")
STARTS = (120, 300, 600, 1200)
"""Seconds of each meeting that are missed."""


def show(what, figure, target=""):
    print(f"{what:<64}{figure:<34}{target}", flush=True)


def update_time(model, corpus):
    """Real meetings side by side make the larger group, and in a loop the longer meeting."""
    meetings = [whole(corpus.timeline(id))[: to_frames(1800)] for id in SAMPLE]
    crowd = Frames.beside(meetings)
    for frames, target in (meetings[0], 5), (crowd, 50):
        for halves in 1, 8:
            ends = len(frames) * halves - np.arange(30)[::-1] * to_frames(20)
            costs = []
            for window in windows([frames] * halves, ends.tolist(), window=to_frames(60)):
                began = time.perf_counter()
                judge(model, window, SpeakerMetadata())
                costs.append(1000 * (time.perf_counter() - began))
            what = f"An update for {frames.people} people, {halves / 2:g} h in"
            show(what, f"{statistics.median(costs):.1f} ms", f"under {target} ms")


def other_groups(model, corpus):
    reordering, changed = [], {"4 silent listeners": [], "12 unused channels": []}
    named, passed_over = [], []
    for id in SAMPLE:
        frames = whole(corpus.timeline(id))[: to_frames(1200)]
        p = probabilities(model, frames)
        roles, order = p.argmax(axis=-1), [2, 0, 3, 1]
        reordering.append(abs(probabilities(model, reordered(frames, order)) - p[:, order]).max())
        larger = with_silent(frames, 4), with_silent(frames, 12, Mic.UNHEARD)
        for found, group in zip(changed.values(), larger, strict=True):
            found.append(probabilities(model, group)[:, :4].argmax(axis=-1) != roles)
        other = int((roles == PROTAGONIST).sum(axis=0).argmax())
        told = probabilities(model, frames, chair=other).argmax(axis=-1)
        named += told[:, other][roles[:, other] == PROTAGONIST].tolist()
        passed_over += told[(roles == GATEKEEPER) & (np.arange(4) != other)].tolist()

    show("Reordering channels: largest change in a probability", f"{max(reordering):.0e}", "0")
    for what, found in changed.items():
        show(f"Adding {what}: roles that change", f"{np.mean(found):.1%}", "under 2%")
    for people in 2, 6, 12:
        roles = probabilities(model, even_discussion(people)).argmax(axis=-1)
        active = (roles != NEUTRAL).sum(axis=1)
        figure = f"{active.mean():.1f}, and at least {active.min()}"
        show(f"Even discussion among {people} (made up): people not Neutral", figure, "some")
    for what, roles in ("a Protagonist who is", named), ("a Gatekeeper who is not", passed_over):
        share = np.mean(np.equal(roles, GATEKEEPER))
        show(f"--chair: {what} named comes out as Gatekeeper", f"{share:.0%}")


def against_labels(corpus):
    examples, changed = {}, {}
    for meeting in map(in_memory, corpus.labelled()):
        examples[meeting.id] = extract(meeting)
        copies = {f"Starting {s // 60} minutes in": joined_at(meeting, s) for s in STARTS}
        copies["Timing errors like a detector's"] = with_vad_errors(meeting, seed=1, slip=0)
        changed[meeting.id] = {
            what: clip_examples(copy, "live") for what, copy in copies.items() if copy.labels
        }

    right, moderators = {}, []
    for fold in speaker_folds([one.meeting for one in examples.values()], 5):
        model = fit([examples[id] for id in fold.train], name="fold", labels="")
        for id in fold.test:
            labels, roles = examples[id].original.roles, _roles(model, examples[id])
            is_main = np.arange(labels.shape[1]) == (labels == GATEKEEPER).sum(axis=0).argmax()
            moderators += roles[(labels == GATEKEEPER) & ~is_main].tolist()
            for what, copy in changed[id].items():
                both = (
                    roles[-len(copy.roles) :],
                    _roles(model, replace(examples[id], original=copy)),
                )
                counted = copy.roles != UNLABELLED
                right.setdefault(what, []).append((np.array(both) == copy.roles)[:, counted])

    right["Starting mid-meeting, all four"] = [
        part for what, parts in right.items() if what.startswith("Starting") for part in parts
    ]
    for what, parts in right.items():
        before, after = 100 * np.hstack(parts).mean(axis=1)
        figure = f"{before - after:.1f} points ({before:.1f}% to {after:.1f}%)"
        show(f"{what}: accuracy lost", figure, "at most 3" if "Starting" in what else "")
    found = np.mean(np.equal(moderators, GATEKEEPER))
    show("Gatekeepers other than the meeting's main one: recall", f"{found:.0%}")


def _roles(model, extracted):
    return np.argmax(list(predict(model, extracted).values()), axis=-1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    model, corpus = load_model("default"), Corpus(DATA / "ami")
    show("What", "Measured", "Target")
    update_time(model, corpus)
    if not quick:
        other_groups(model, corpus)
        against_labels(corpus)


if __name__ == "__main__":
    main()
