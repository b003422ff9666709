"""The recogniser's timing features.

Other people enter a person's features only through sums and maxima, so neither their order nor
anyone who stays silent matters.
"""

from enum import IntEnum

import numpy as np

from srr.frames import Floats
from srr.roles.recogniser.counts import ActCounts
from srr.turns.acts import Act

FEATURES = 36


class FeatureGroup(IntEnum):
    """Related features, which share one phrase of evidence."""

    TALK = 0
    FLOOR = 1
    EXCHANGES = 2
    CHAIR = 3
    ROOM = 4
    LATELY = 5
    TURN_TAKING = 6
    INTERJECTING = 7
    QUIET_SPELLS = 8
    HABIT = 9


def features(counts: ActCounts, chair: Floats) -> tuple[Floats, list[FeatureGroup]]:
    """Compute the features, shaped (..., people, features), and the group of each.

    `chair` is each person's probability of chairing.
    """
    now, latest, outset, before, minute, lately, five, meeting = (
        sums.swapaxes(-2, 0)
        for sums in (
            counts.moment,
            counts.latest,
            counts.outset,
            counts.before,
            counts.minute,
            counts.lately,
            counts.five_minutes,
            counts.meeting,
        )
    )
    log, seconds = np.log1p, now[Act.SPEAKS]
    share, share_lately = _share(seconds, 1), _share(lately[Act.SPEAKS], 3)
    early = np.exp(-_everyone(meeting[Act.SPEAKS]) / 200)
    by_group = {
        FeatureGroup.TALK: [
            np.sqrt(seconds),
            log(seconds),
            log(5 * seconds),
            log(now[Act.STARTS]),
            log(latest[Act.SPEAKS]),
            log(outset[Act.SPEAKS]),
            share,
            _most_of_another(share),
            _everyone(share**2),
            _share(outset[Act.SPEAKS], 1),
        ],
        FeatureGroup.FLOOR: [log(now[Act.HOLDS]), log(counts.longest)],
        FeatureGroup.EXCHANGES: [
            log(now[Act.TAKES]),
            log(now[Act.GIVES]),
            log(now[Act.DRAWS_REMARK]),
            _share(minute[Act.TAKES], 1),
        ],
        FeatureGroup.CHAIR: [chair, chair * early, _others(chair * share)],
        FeatureGroup.ROOM: [
            log(now[Act.ELAPSED]),
            log(_others(now[Act.BREAKS_LULL])),
            log(_others(now[Act.TAKES])),
            log(60 * _everyone(five[Act.TAKES]) / (five[Act.ELAPSED] + 20)),
        ],
        FeatureGroup.LATELY: [
            _share(before[Act.SPEAKS], 1),
            _share(minute[Act.SPEAKS], 1),
            share_lately,
            _share(lately[Act.RESUMES], 3),
            _others(share * share_lately),
        ],
        FeatureGroup.TURN_TAKING: [_share(five[act], 3) for act in (Act.TAKES, Act.DRAWS_REMARK)],
        FeatureGroup.INTERJECTING: [_share(sums[Act.INTERJECTS], 3) for sums in (lately, five)],
        FeatureGroup.QUIET_SPELLS: [_share(meeting[Act.FILLS], 3)],
        FeatureGroup.HABIT: [
            np.log((meeting[act] + 1) / (meeting[Act.SPEAKS] + 8))
            for act in (Act.RESUMES, Act.MURMURS, Act.INTERJECTS)
        ],
    }
    columns = [column for members in by_group.values() for column in members]
    groups = [group for group, members in by_group.items() for _ in members]
    return np.moveaxis(np.array(columns), 0, -1), groups


def _everyone(values: Floats) -> Floats:
    return values.sum(axis=-1, keepdims=True).repeat(values.shape[-1], axis=-1)


def _others(values: Floats) -> Floats:
    return values.sum(axis=-1, keepdims=True) - values


def _share(values: Floats, damping: float) -> Floats:
    """Each person's share of the total. Damping keeps a large share of very little small."""
    return values / (values.sum(axis=-1, keepdims=True) + damping)


def _most_of_another(values: Floats) -> Floats:
    nobody = np.zeros_like(values[..., :1])  # the other, for someone who is alone
    ranked = np.sort(np.concatenate([nobody, values], axis=-1), axis=-1)
    return np.where(values == ranked[..., -1:], ranked[..., -2:-1], ranked[..., -1:])
