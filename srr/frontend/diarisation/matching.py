"""Matches pieces of speech to voices.

A piece's own sound counts, and so does that of the other pieces of its local speaker, who is one
person unless the segmentation model has slipped.
"""

from itertools import combinations

import numpy as np

from srr.frames import Floats
from srr.frontend.diarisation import gaussians
from srr.frontend.diarisation.segmentation import LOCAL_SPEAKERS
from srr.frontend.hops import Array

_SLIP = 0.1
"""The probability that a piece is not in its local speaker's voice."""
_SAME_VOICE = 2.0
"""The log odds against two local speakers of a window being one person."""
_TALKATIVE = 0.5
"""The exponent on a voice's seconds that gives its prior."""


def match(moments: Array, local: Array, voices: Floats) -> Array:
    """The voice of each piece. `local` numbers their local speakers from 0, across all windows."""
    own, pooled = _evidence(moments, local, voices, int(local.max()) + 1)
    return _choose(own, _softmax(pooled)[local])


def match_window(pieces: Array, voices: Floats) -> Array:
    """The voice of each of one window's pieces, whose local speakers are best kept apart."""
    local = pieces["local"]
    own, pooled = _evidence(pieces["moments"], local, voices, LOCAL_SPEAKERS)
    choices = np.indices([len(voices)] * LOCAL_SPEAKERS).reshape(LOCAL_SPEAKERS, -1)
    scores = np.take_along_axis(pooled, choices, axis=1).sum(axis=0)
    for first, second in combinations(set(local.tolist()), 2):
        scores -= _SAME_VOICE * (choices[first] == choices[second])
    return _choose(own, np.eye(len(voices))[choices[local, scores.argmax()]])


def _evidence(moments: Array, local: Array, voices: Floats, count: int) -> tuple[Floats, Floats]:
    """Each piece's probabilities of the voices, and each local speaker's log probabilities."""
    own = _softmax(gaussians.log_likelihoods(moments, voices))
    pooled = [np.bincount(local, column, count) for column in np.log(_with_slips(own)).T]
    return own, np.transpose(pooled) + _TALKATIVE * np.log(gaussians.seconds(voices) + 0.01)


def _choose(own: Floats, prior: Floats) -> Array:
    voice: Array = (own * _with_slips(prior)).argmax(axis=1)
    return voice


def _with_slips(probabilities: Floats) -> Floats:
    slipping: Floats = (1 - _SLIP) * probabilities + _SLIP / probabilities.shape[1]
    return slipping


def _softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = odds / odds.sum(axis=1, keepdims=True)
    return shares
