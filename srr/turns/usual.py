"""How people have sounded lately, against their own usual."""

from collections.abc import Sequence

import numpy as np

from srr.frames import Floats
from srr.turns.prosody import MEASURES
from srr.turns.turn import Turn


def against_usual(turns: Sequence[Turn], people: int, since: int) -> Floats:
    """Each person's z-scores, weighted by their turns' time since this frame.

    Shaped (people, measures); NaN where unknown.
    """
    total, weight = np.zeros((2, people, len(MEASURES)))
    if turns := [turn for turn in turns if turn.end > since]:
        who = [turn.person for turn in turns]
        z = np.array([turn.z for turn in turns])
        frames = np.array([[turn.end - max(turn.start, since)] for turn in turns])
        np.add.at(total, who, np.nan_to_num(z) * frames)
        np.add.at(weight, who, ~np.isnan(z) * frames)
    return total / np.where(weight > 0, weight, np.nan)
