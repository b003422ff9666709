"""Roles from a simulated laptop, beside those from the same meetings' reference timing.

python -m benchmarks.one_microphone_roles

It is the live protocol, with recognisers trained on meetings that share no speaker with those that
they judge. It fits the calibration for one microphone on some meetings and voices, and scores the
shipped calibration on others.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.optimize import linear_sum_assignment, minimize_scalar

from srr.clock import FRAME_RATE, to_seconds
from srr.corpus.ami import Corpus
from srr.evaluation.fixed import FixedModel
from srr.evaluation.scores import Prediction, score
from srr.frames import Frames
from srr.frontend.timeline import TimelineWithProsody
from srr.roles.one_microphone import DOUBT, less_sure
from srr.timeline import Span, Timeline
from srr.training import recogniser
from srr.training.targets import UNLABELLED, clip_roles
from streamer.segmenter import load_segmenter
from tests.support.needs import DATA
from tests.support.one_microphone import first_pass, heard, simulated
from tests.support.spoken import HELD_OUT_VOICES, TUNING_VOICES, spans

MEETINGS, SECONDS = 8, 900


def at_a_laptop(speech, voices, seed):
    """The frames that `srr analyse` makes of it. Each person gets the voice that fits them best."""
    audio = simulated(speech, np.roll(voices, seed), seed).audio
    found = first_pass(load_segmenter(), audio)
    found = np.pad(found, [(0, 0), (0, max(speech.shape[1] - found.shape[1], 0))])
    turns = [
        Span(str(who), *map(to_seconds, span))
        for who, column in enumerate(found.T)
        for span in spans(column)
    ]
    timeline = Timeline([*map(str, range(found.shape[1]))], turns, to_seconds(len(found)))
    frames = heard(
        TimelineWithProsody(timeline, [None] * found.shape[1], found_in_audio=True), audio
    )
    return frames.columns(linear_sum_assignment(speech.T.astype(float) @ found, maximize=True)[1])


def predictions(model, meeting):
    answers = model.extract(meeting, "live")
    return [
        Prediction(
            meeting.id, *clip, str(who), 1, role, answers[clip].roles[who], answers[clip].p[who]
        )
        for clip, roles in clip_roles(meeting).items()
        for who, role in enumerate(roles)
        if role != UNLABELLED
    ]


def from_timing_and_laptop(meetings, series, voices):
    chosen = [meeting for meeting in meetings if meeting.id.startswith(series)][-MEETINGS:]
    speakers = {speaker for meeting in chosen for speaker in meeting.speakers}
    examples = [recogniser.extract(m, "live") for m in meetings if speakers.isdisjoint(m.speakers)]
    model = FixedModel(recogniser.fit(examples, name="held out", labels="sapru"))
    print(f"The first {SECONDS // 60} minutes of", ", ".join(meeting.id for meeting in chosen))
    timing, laptop = [], []
    for seed, meeting in enumerate(chosen):
        meeting = replace(meeting, labels=[x for x in meeting.labels if x.end <= SECONDS])
        speech = Frames.join(list(meeting.frames())).speech[: SECONDS * FRAME_RATE]
        frames = partial(iter, [at_a_laptop(speech, voices, seed)])
        timing += predictions(model, meeting)
        laptop += predictions(model, replace(meeting, frames=frames, has_audio=True))
    return timing, laptop


def log_loss(rows, doubt):
    p = less_sure(np.array([row.p for row in rows]), doubt)
    return -np.log(p[np.arange(len(p)), [row.reference for row in rows]] + 1e-4).mean()


def report(name, rows, doubt=0):
    calibrated = [row._replace(p=less_sure(row.p, doubt)) for row in rows]
    scores = score(calibrated, by_talk=False, by_meeting=False)
    print(
        f"  {name:30} accuracy {scores.accuracy.value:.1%}, calibration error "
        f"{scores.calibration_error.value:.3f}, log loss {log_loss(rows, doubt):.3f}, "
        f"{len(rows)} labels",
        flush=True,
    )


def main():
    meetings = [m for m in Corpus(DATA / "ami").labelled() if m.kind == "scenario"]
    _, laptop = from_timing_and_laptop(meetings, ("IS", "TS"), TUNING_VOICES)
    best = minimize_scalar(partial(log_loss, laptop), bounds=(0, 0.5)).x
    print(f"  The doubt that fits these best is {best:.3f}; srr uses {DOUBT}")
    timing, laptop = from_timing_and_laptop(meetings, "ES", HELD_OUT_VOICES)
    report("Reference timing", timing)
    report("Simulated laptop", laptop)
    report("Simulated laptop, calibrated", laptop, DOUBT)


if __name__ == "__main__":
    main()
