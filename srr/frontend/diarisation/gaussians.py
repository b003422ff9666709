"""A voice as one Gaussian with full covariance over MFCCs.

Speech is summed up by its moments: the count, sum and products of its frames, in one matrix.
Moments add, so those of a voice are the sum of those of its pieces.
"""

import numpy as np

from srr.clock import FRAME_RATE
from srr.frames import Floats
from srr.frontend.diarisation.features import CEPSTRA
from srr.frontend.hops import Array

SHAPE = (CEPSTRA + 1, CEPSTRA + 1)

_PRIOR = FRAME_RATE
"""The frames' worth by which a voice's covariance leans on that of all voices."""
FRAME_WORTH = 0.15
"""What a frame is worth as evidence, since its neighbours say much the same."""


def moments(mfccs: Array, weights: Floats | float = 1.0) -> Floats:
    """The moments of frames shaped (frames, cepstra), which may each have a weight."""
    frames = np.column_stack([np.ones(len(mfccs)), mfccs])
    sums: Floats = (frames.T * weights) @ frames
    return sums


def seconds(moments: Array) -> Floats:
    """How much speech each of these moments holds."""
    held: Floats = moments[..., 0, 0] / FRAME_RATE
    return held


def means(moments: Array) -> Floats:
    mean: Floats = moments[:, 0, 1:] / (moments[:, 0, :1] + 1e-9)
    return mean


def covariances(voices: Floats) -> Floats:
    """Each voice's covariance, shaped (voices, cepstra, cepstra)."""
    counts = voices[:, :1, :1]
    scatter = voices[:, 1:, 1:] - voices[:, 1:, :1] * means(voices)[:, None]
    pooled = scatter.sum(axis=0) / (counts.sum() + 1) + 1e-2 * np.eye(CEPSTRA)
    covariance: Floats = (scatter + _PRIOR * pooled) / (counts + _PRIOR)
    return covariance


def log_likelihoods(pieces: Array, voices: Floats) -> Floats:
    """The evidence that each piece is in each voice, shaped (pieces, voices). Both are moments."""
    covariance = covariances(voices)
    identity = np.broadcast_to(np.eye(CEPSTRA), covariance.shape)
    centring = np.concatenate([-means(voices)[..., None], identity], axis=2)
    form = centring.mT @ np.linalg.solve(covariance, centring)
    form[:, 0, 0] += np.linalg.slogdet(covariance).logabsdet
    size = SHAPE[0] * SHAPE[1]
    evidence: Floats = -FRAME_WORTH / 2 * (pieces.reshape(-1, size) @ form.reshape(-1, size).T)
    return evidence


def distances(voices: Floats, voice: int) -> Floats:
    """The squared Mahalanobis distance between one voice's mean and each voice's.

    Each pair is measured by its own covariances, so a lively stretch stays near its speaker.
    """
    covariance, mean = covariances(voices), means(voices)
    apart = (mean - mean[voice])[..., None]
    distance: Floats = (apart.mT @ np.linalg.solve((covariance + covariance[voice]) / 2, apart))[
        :, 0, 0
    ]
    return distance
