"""Says in words which terms of the likelihood most favoured each floor-holder's role."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from srr.events import ROLES
from srr.frames import Floats
from srr.roles.dbn.floor import Floor, Ints
from srr.roles.dbn.formal import FORMAL_ROLES, NO_FORMAL_ROLE
from srr.roles.dbn.parameters import Parameters
from srr.roles.dbn.search import Factors
from srr.turns.prosody import MEASURES

MOST = 2
LEAST_MARGIN = 0.02
"""In log-odds. A term that moves a role less is no reason for it."""
NOTICEABLE = 0.25
"""Standard deviations from a speaker's usual."""
# For each side of prosody: its measures' prefix, the one that is worded, and low, usual and high.
_MANNERS = (
    ("f0", "f0_median", ("lower than usual", "at their usual pitch", "higher than usual")),
    (
        "energy",
        "energy_mean",
        ("more softly than usual", "as loudly as usual", "louder than usual"),
    ),
    (
        "speech",
        "speech_rate",
        ("more slowly than usual", "at their usual pace", "faster than usual"),
    ),
)

_Wording = Callable[[int], str]


def explain(parameters: Parameters, floor: Floor, roles: Ints) -> list[list[str]]:
    """For each holder, the terms that most raise their role over the rest, given the others'."""
    margins, wordings = [], []
    for scores, wording in _terms(parameters, floor, roles):
        local = Factors.gather(floor, scores).beside(roles)
        own = local[np.arange(len(roles)), roles]
        margins.append(own - (local.sum(axis=1) - own) / (len(ROLES) - 1))
        wordings.append(wording)
    evidence = []
    for person, margin in zip(floor.holders, np.transpose(margins), strict=True):
        words = (
            wordings[term](person) for term in np.argsort(-margin) if margin[term] >= LEAST_MARGIN
        )
        evidence.append(
            [*islice(filter(None, words), MOST)] or ["Their turns say little either way"]
        )
    return evidence


def _terms(parameters: Parameters, floor: Floor, roles: Ints) -> Iterator[tuple[Floats, _Wording]]:
    """Each scaled term's score for every turn, and how to word it for a person."""
    turns, duration, prosody = parameters.scales
    informal = parameters.turns(replace(floor, formal=np.full_like(floor.formal, NO_FORMAL_ROLE)))
    yield turns * informal, partial(_order, floor, dict(zip(floor.holders, roles, strict=True)))
    yield turns * (parameters.turns(floor) - informal), partial(_formal_role, floor)
    yield duration * parameters.duration(floor), partial(_length, floor)
    for prefix, worded, words in _MANNERS:
        side = np.char.startswith(MEASURES, prefix) & (parameters.measured > 0)
        if side.any():
            alone = replace(floor, z=np.where(side, floor.z, np.nan))
            yield prosody * parameters.prosody(alone), partial(_manner, floor, worded, words)


def _order(floor: Floor, role_of: dict[int, int], person: int) -> str:
    mine = np.flatnonzero(floor.person == person)
    if len(mine) == 1 and mine[0] == 0:
        return "Had the floor once, at the start"
    before = floor.person[mine[mine > 0] - 1].tolist()
    after = ["a pause of their own" if p == person else _someone(role_of[p]) for p in before]
    most = max(after, key=after.count)
    if len(mine) == 1:
        return f"Took one turn, after {most}"
    return f"Took {len(mine)} turns, most often after {most}"


def _someone(role: int) -> str:
    return "someone Neutral" if ROLES[role] == "neutral" else f"a {ROLES[role].title()}"


def _formal_role(floor: Floor, person: int) -> str:
    formal = floor.formal[floor.person == person][0]
    return "" if formal == NO_FORMAL_ROLE else f"Is the {list(FORMAL_ROLES.values())[formal]}"


def _length(floor: Floor, person: int) -> str:
    seconds = floor.seconds[floor.person == person]
    if len(seconds) == 1:
        return f"Their one turn lasted {seconds[0]:.1f} s"
    return f"Their turns lasted {seconds.mean():.1f} s on average"


def _manner(floor: Floor, measure: str, words: tuple[str, str, str], person: int) -> str:
    z = floor.z[floor.person == person, MEASURES.index(measure)]
    if np.isnan(z).all():
        return ""
    mean = float(np.nanmean(z))
    return f"Spoke {words[(mean > -NOTICEABLE) + (mean > NOTICEABLE)]}"
