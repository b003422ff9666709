"""Role accuracy from a transcript's coarse timing, beside that from the reference timing.

    python -m benchmarks.transcripts [MEETINGS]

No real transcript of a labelled meeting exists, so one is simulated from AMI's forced alignments.
It is the live protocol, with a recogniser trained on meetings that share no speaker with these.
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.roles_from_audio import held_out, right
from srr.corpus.ami import Corpus
from srr.timeline import Span, Timeline
from tests.support.needs import DATA

PAUSE, REMARK = 1.5, 0.7
"""Seconds: a cue runs through shorter pauses, and a shorter remark is not transcribed."""


def transcript(timeline):
    """One voice at a time: what is said wholly inside another's cue is lost."""
    runs, latest = [], {}
    for speaker, start, end, _ in sorted(timeline.speech, key=lambda span: span.start):
        if speaker in latest and start - latest[speaker][2] < PAUSE:
            latest[speaker][2] = max(end, latest[speaker][2])
        else:
            runs.append([speaker, start, end])
            latest[speaker] = runs[-1]
    cues, now = [], 0
    for speaker, start, end in runs:
        if end - max(start, now) >= REMARK:
            cues.append(Span(speaker, max(start, now), end))
            now = end
    return Timeline(timeline.speakers, cues, timeline.duration)


def main(count=10):
    corpus = Corpus(DATA / "ami")
    model, tested = held_out(corpus, count)
    results = []
    for meeting in tested:
        exact = replace(corpus.timeline(meeting.id), words=())  # as an RTTM file gives it
        both = (replace(meeting, frames=x.frames) for x in (exact, transcript(exact)))
        results.append([right(model, version) for version in both])
    timing, coarse = np.concatenate(results, axis=1)
    print(
        f"{len(timing)} labels: {coarse.mean():.1%} from simulated transcripts, "
        f"{timing.mean():.1%} from timing ({100 * (coarse.mean() - timing.mean()):+.1f} points)"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
