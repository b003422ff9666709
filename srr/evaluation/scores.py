"""Accuracy, recall and calibration, with bootstrap intervals over meetings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from srr.events import ROLES, Role
from srr.frames import Floats
from srr.roles.model import NEUTRAL

RESAMPLES = 2000
BINS = 10


class Prediction(NamedTuple):
    """The label and the estimate for one person in one clip. Roles index `ROLES`."""

    meeting: str
    start: float
    end: float
    participant: str
    talk: float
    """The seconds that they spoke in it."""
    reference: int
    role: int
    p: tuple[float, ...]


class Figure(Struct, frozen=True):
    """A score with its confidence interval."""

    value: float
    interval: tuple[float, float] | None
    """95%, from resampling meetings; null for one meeting."""


class Scores(Struct, frozen=True, kw_only=True):
    """The scores of a set of predictions."""

    accuracy: Figure
    uar: Figure
    """The mean recall of the roles that the labels hold."""
    recall: dict[Role, Figure | None]
    """Null for a role that the labels do not hold."""
    always_neutral: Figure
    calibration_error: Figure
    """The gap between confidence and accuracy, averaged over ten equal bins of confidence."""
    confusion: dict[Role, dict[Role, float]]
    """By reference, then by estimate: people in clips, or their seconds of talk."""


def score(predictions: Sequence[Prediction], *, by_talk: bool, by_meeting: bool) -> Scores:
    """Score predictions, weighted by their talk if `by_talk`, and averaged if `by_meeting`."""
    counted = [row for row in predictions if row.talk or not by_talk]
    ids, _, _, _, talk, reference, role, p = map(np.array, zip(*counted, strict=True))
    meeting = np.unique(ids, return_inverse=True)[1]
    meetings, weight = meeting.max() + 1, talk if by_talk else np.ones(len(counted))
    confidence = p[np.arange(len(p)), role]

    confusion, gaps = np.zeros((meetings, len(ROLES), len(ROLES))), np.zeros((meetings, BINS))
    np.add.at(confusion, (meeting, reference, role), weight)
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    np.add.at(gaps, (meeting, bins), weight * (confidence - (role == reference)))

    # The first row takes each meeting once; the others draw meetings with replacement.
    resamples = np.random.default_rng(0).multinomial(meetings, [1 / meetings] * meetings, RESAMPLES)
    draws = np.vstack([np.ones(meetings), resamples[: RESAMPLES * (meetings > 1)]])
    if by_meeting:
        draws = draws / confusion.sum(axis=(1, 2))
    drawn = np.tensordot(draws, confusion, axes=1)
    labelled, right = drawn.sum(axis=2), drawn.diagonal(axis1=1, axis2=2)
    total, recall = labelled.sum(axis=1), right / np.where(labelled > 0, labelled, np.nan)
    return Scores(
        accuracy=_figure(right.sum(axis=1) / total),
        uar=_figure(np.nanmean(recall, axis=1)),
        recall={
            name: _figure(recall[:, i]) if labelled[0, i] else None for i, name in enumerate(ROLES)
        },
        always_neutral=_figure(labelled[:, NEUTRAL] / total),
        calibration_error=_figure(np.abs(draws @ gaps).sum(axis=1) / total),
        confusion={
            name: dict(zip(ROLES, row, strict=True))
            for name, row in zip(ROLES, confusion.sum(axis=0).round(2).tolist(), strict=True)
        },
    )


def _figure(values: Floats) -> Figure:
    """The first value, with the interval of the rest."""
    value, resampled = round(float(values[0]), 4), values[1:]
    if not len(resampled):
        return Figure(value, None)
    low, high = np.nanpercentile(resampled, [2.5, 97.5]).round(4).tolist()
    return Figure(value, (low, high))
