"""The numbers that the recogniser weighs, by topic.

Others enter only through sums and maxima of what they do, so their order does not matter, and
nor does anyone who stays silent.
"""

from enum import IntEnum

import numpy as np

from srr.frames import Floats
from srr.roles.recogniser.tallies import Tallies
from srr.turns.acts import Act

CUES = 36


class Topic(IntEnum):
    """Cues that tell of one thing, and that evidence puts in one phrase."""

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


def cues(tallies: Tallies, chair: Floats) -> tuple[Floats, list[Topic]]:
    """The cues, shaped (..., people, cues), and each one's topic.

    `chair` is each person's probability of chairing.
    """
    now, latest, outset, before, minute, lately, five, meeting = (
        np.moveaxis(sums, -2, 0)
        for sums in (
            tallies.moment,
            tallies.latest,
            tallies.outset,
            tallies.before,
            tallies.minute,
            tallies.lately,
            tallies.five_minutes,
            tallies.meeting,
        )
    )
    log, seconds = np.log1p, now[Act.SPEAKS]
    share, share_lately = _share(seconds, 1), _share(lately[Act.SPEAKS], 3)
    early = np.exp(-_everyone(meeting[Act.SPEAKS]) / 200)
    by_topic = {
        Topic.TALK: [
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
        Topic.FLOOR: [log(now[Act.HOLDS]), log(tallies.longest)],
        Topic.EXCHANGES: [
            log(now[Act.TAKES]),
            log(now[Act.GIVES]),
            log(now[Act.DRAWS_REMARK]),
            _share(minute[Act.TAKES], 1),
        ],
        Topic.CHAIR: [chair, chair * early, _others(chair * share)],
        Topic.ROOM: [
            log(now[Act.ELAPSED]),
            log(_others(now[Act.BREAKS_LULL])),
            log(_others(now[Act.TAKES])),
            log(60 * _everyone(five[Act.TAKES]) / (five[Act.ELAPSED] + 20)),
        ],
        Topic.LATELY: [
            _share(before[Act.SPEAKS], 1),
            _share(minute[Act.SPEAKS], 1),
            share_lately,
            _share(lately[Act.RESUMES], 3),
            _others(share * share_lately),
        ],
        Topic.TURN_TAKING: [_share(five[act], 3) for act in (Act.TAKES, Act.DRAWS_REMARK)],
        Topic.INTERJECTING: [_share(sums[Act.INTERJECTS], 3) for sums in (lately, five)],
        Topic.QUIET_SPELLS: [_share(meeting[Act.FILLS], 3)],
        Topic.HABIT: [
            np.log((meeting[act] + 1) / (meeting[Act.SPEAKS] + 8))
            for act in (Act.RESUMES, Act.MURMURS, Act.INTERJECTS)
        ],
    }
    columns = [column for group in by_topic.values() for column in group]
    return np.stack(columns, axis=-1), [topic for topic, group in by_topic.items() for _ in group]


def _everyone(values: Floats) -> Floats:
    return np.repeat(values.sum(axis=-1, keepdims=True), values.shape[-1], axis=-1)


def _others(values: Floats) -> Floats:
    return _everyone(values) - values


def _share(values: Floats, damping: float) -> Floats:
    """Each person's share. The damping keeps a large share of very little small."""
    return values / (_everyone(values) + damping)


def _most_of_another(values: Floats) -> Floats:
    ranked = np.sort(values, axis=-1)
    return np.where(values == ranked[..., -1:], ranked[..., -2:-1], ranked[..., -1:])
