"""Calibration of role probabilities for people who share a microphone."""

import numpy as np

from srr.events import ROLES
from srr.frames import Floats

DOUBT = 0.06
"""Fitted by `python -m benchmarks.one_microphone_roles`, on a simulated laptop."""


def less_sure(p: Floats, doubt: float = DOUBT) -> Floats:
    """Move this share of probabilities shaped (..., roles) to all roles alike.

    Diarisation misses speech and confuses speakers, so even silence is not certain. The order of
    the roles stays as it was.
    """
    return np.asarray((1 - doubt) * p + doubt / len(ROLES))
