"""Who becomes Gatekeeper when the chair, or someone else, is left out or not heard.

    python -m benchmarks.missing_chair

The shipped model runs on the first half hour of AMI scenario meetings' reference timing, once a
minute. The project manager is taken to be the chair.
"""

import numpy as np

from srr.clock import to_frames
from srr.corpus.ami import ALIGNMENTS, Corpus
from srr.events import ROLES
from srr.frames import Frames, Mic
from srr.roles.files import load_model
from tests.support.groups import probabilities, whole
from tests.support.needs import DATA

CASES = {  # who is missing, as an offset from the chair's column; how; and from which second
    "Nobody missing": (0, Mic.EXCLUDED, 1800),
    "The chair left out": (0, Mic.EXCLUDED, 0),
    "The chair not heard from 5 minutes": (0, Mic.UNHEARD, 300),
    "Another person left out": (2, Mic.EXCLUDED, 0),
}


def main():
    model, corpus = load_model("default"), Corpus(DATA / "ami")
    meetings = [
        meeting
        for meeting in corpus.meetings.values()
        if meeting.kind == "scenario"
        and meeting.id[-1] in "bd"
        and (corpus.folder / ALIGNMENTS / f"{meeting.id}.rttm").exists()
    ][2::4]  # the constants of srr.roles.recogniser.chair were chosen on [::4]
    shares = {case: [] for case in CASES}
    for meeting in meetings:
        frames = whole(corpus.timeline(meeting.id))[: to_frames(1800)]
        people = np.arange(frames.people)
        chair = [person.formal_role for person in meeting.people].index("PM")
        for case, (offset, mic, since) in CASES.items():
            missing, at = people == (chair + offset) % len(people), to_frames(since)
            heard = Frames.join([frames[:at], frames[at:].without(missing, mic)])
            roles = probabilities(model, heard, hop=to_frames(60)).argmax(axis=-1)
            share = (roles == ROLES.index("gatekeeper")).mean(axis=0)
            shares[case].append([share[chair], share[(people != chair) & ~missing].mean()])
    print(f"{f'Time as Gatekeeper, {len(meetings)} meetings':<40}{'chair':>8}{'others':>8}")
    for case, found in shares.items():
        print("{:<40}{:>8.1%}{:>8.1%}".format(case, *np.mean(found, axis=0)))


if __name__ == "__main__":
    main()
