"""From labelled meetings to a recogniser."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from srr.clock import to_frames
from srr.events import ROLES, ModelInfo
from srr.frames import Bools, Floats
from srr.roles.model import NEUTRAL
from srr.roles.recogniser import Recogniser
from srr.roles.recogniser.cues import cues
from srr.turns.conversation import windows

SAPRU = "Sapru and Bourlard's crowd-voted roles"


@dataclass(frozen=True, slots=True)
class Study:
    meeting: str
    clips: list[tuple[float, float]]
    cues: Floats
    spoke: Bools
    roles: Any


def study(meeting: Any, protocol: Literal["live", "clip"] = "live") -> Study:
    clips = sorted({(label.start, label.end) for label in meeting.labels}, key=lambda c: c[::-1])
    ids = [person.id for person in meeting.participants]
    roles = np.full((len(clips), len(ids)), -1)
    for label in meeting.labels:
        if label.role in ROLES:
            clip = clips.index((label.start, label.end))
            roles[clip, ids.index(label.participant)] = ROLES.index(label.role)
    ends = [to_frames(end) for _, end in clips]
    seen = [(cues(w), w.spoke) for w in windows(meeting.frames(), ends, window=to_frames(60))]
    measured, spoke = map(np.array, zip(*seen, strict=True))
    return Study(meeting.id, clips, measured, spoke, roles)


def fit(studies: Sequence[Study], *, name: str = "default", labels: str = SAPRU) -> Recogniser:
    from sklearn.linear_model import LogisticRegression

    x = np.vstack([s.cues[s.roles >= 0] for s in studies])
    y = np.concatenate([s.roles[s.roles >= 0] for s in studies])
    fitted = LogisticRegression(max_iter=500).fit(x, y)
    info = ModelInfo(
        name=name,
        kind="recogniser",
        labels=labels,
        cues=["turn timing"],
        trained_on=f"The turn timing of {len(studies)} meetings, with no audio.",
        meetings=[s.meeting for s in studies],
        describes="now",
    )
    return Recogniser(info, {"weights": fitted.coef_.T, "bias": fitted.intercept_})


def predict(model: Recogniser, study: Study) -> dict[tuple[float, float], Floats]:
    p = model.probabilities(study.cues)
    p[~study.spoke] = np.eye(len(ROLES))[NEUTRAL]
    return dict(zip(study.clips, p, strict=True))


def train(meetings: Sequence[Any], *, name: str = "default", labels: str = SAPRU) -> Recogniser:
    return fit([study(meeting) for meeting in meetings], name=name, labels=labels)
