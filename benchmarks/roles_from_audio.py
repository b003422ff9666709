"""Role accuracy from simulated audio of labelled meetings, beside that from their reference timing.

python -m benchmarks.roles_from_audio [MEETINGS]

It is the live protocol, with a recogniser trained on meetings that share no speaker with these.
"""

import sys
from dataclasses import replace
from functools import partial

import numpy as np

from srr.corpus.ami import Corpus
from srr.evaluation.fixed import FixedModel
from srr.frames import Frames
from srr.simulation.room import mix
from srr.training import recogniser
from srr.training.targets import UNLABELLED, clip_roles
from tests.support.needs import DATA
from tests.support.spoken import HEADSETS, HELD_OUT_VOICES, LAPELS, hear, speak

MEETINGS = 10


def with_heard_labels(meeting, seed):
    """The meeting spoken through headsets or, for an odd seed, lapel microphones."""
    speech = Frames.join(list(meeting.frames())).speech
    dry = speak(speech, np.roll(HELD_OUT_VOICES, seed), seed)
    frames = hear(mix(dry, LAPELS if seed % 2 else HEADSETS, seed))
    return replace(meeting, frames=partial(iter, [frames]), has_audio=True)


def right(model, meeting):
    """Whether each label was guessed."""
    answers = model.extract(meeting, "live")
    guessed, roles = np.concatenate(
        [(answers[clip].roles, roles) for clip, roles in clip_roles(meeting).items()], axis=1
    )
    return (guessed == roles)[roles != UNLABELLED]


def held_out(corpus, count):
    """A recogniser, and meetings that share no speaker with its training."""
    meetings = [m for m in corpus.labelled() if m.kind == "scenario"]
    tested = [m for m in meetings if m.id.startswith("ES")][-count:]  # the detector met IS and TS
    speakers = {speaker for meeting in tested for speaker in meeting.speakers}
    examples = [recogniser.extract(m, "live") for m in meetings if speakers.isdisjoint(m.speakers)]
    model = FixedModel(recogniser.fit(examples, name="held out", labels="sapru"))
    print("Tested on", ", ".join(meeting.id for meeting in tested))
    return model, tested


def main(count=MEETINGS):
    model, tested = held_out(Corpus(DATA / "ami"), count)
    results = [
        (right(model, m), right(model, with_heard_labels(m, seed))) for seed, m in enumerate(tested)
    ]
    for name, part in {"headsets": results[::2], "lapels": results[1::2], "both": results}.items():
        timing, audio = np.concatenate(part, axis=1)
        print(
            f"Simulated {name}, {len(timing)} labels: {audio.mean():.1%} from audio, "
            f"{timing.mean():.1%} from timing ({100 * (audio.mean() - timing.mean()):+.1f} points)"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
