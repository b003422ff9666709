"""Finds the voices among pieces of speech, by splitting those known while the halves differ."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from srr.frames import Bools, Floats
from srr.frontend.diarisation import gaussians
from srr.frontend.diarisation.matching import match
from srr.frontend.diarisation.segmentation import LOCAL_SPEAKERS
from srr.frontend.hops import Array

LEAST_SECONDS = 4.0
"""Less speech than this does not make a voice."""

_APART, _CHANCE = 1.8, 8.0
"""The distance between two people's voices, and what chance adds to it for each 1/second."""
_AS_ONE, _FACTORS = (0, 0.8, 1), (0.75, 1.0, 2.0)
"""Factors on that distance, by how often the segmentation model takes the two for one speaker."""
_ROUNDS, _AXES, _OUTLIERS = 4, 2, 8


@dataclass(frozen=True, slots=True)
class Clusters:
    """Voices, as moments, and the voice of each piece."""

    voices: Floats
    labels: Array


class Clustering:
    """Clusters some pieces, beside `settled`: the moments of each known voice's earlier speech."""

    def __init__(self, pieces: Array, weights: Floats, settled: Floats) -> None:
        self._moments = pieces["moments"] * weights[:, None, None]
        self._settled = settled
        self._age = pieces["window"].max() - pieces["start"]
        self._window = np.unique(pieces["window"], return_inverse=True)[1]
        self._local = self._window * LOCAL_SPEAKERS + pieces["local"]

    def refine(self, voices: Floats) -> Clusters:
        """Match the pieces to these voices and fit the voices again, a few times over."""
        for _ in range(_ROUNDS):
            labels = match(self._moments, self._local, voices)
            voices = self._fit(labels, len(voices))
        return Clusters(voices, labels)

    def split(self, clusters: Clusters, fresh: Bools) -> tuple[Clusters, float]:
        """The best clusters with one more voice, the last, and how distinct that voice is.

        The search starts from the `fresh` pieces, since the others have been searched before.
        """
        best, most = clusters, 0.0
        for voice, leaving in self._seeds(clusters, fresh):
            labels = np.where(leaving, len(clusters.voices), clusters.labels)
            found = self.refine(self._fit(labels, len(clusters.voices) + 1))
            if gaussians.seconds(found.voices[[voice, -1]]).min() >= LEAST_SECONDS:
                distinct = float(self.distinctness(found, len(clusters.voices)).min())
                if distinct > most:
                    best, most = self._elder_first(found, voice), distinct
        return best, most

    def merge(self, clusters: Clusters, voice: int, into: int) -> Clusters:
        """The clusters without one voice, which has no settled speech."""
        labels = np.where(clusters.labels == voice, into, clusters.labels)
        return self.refine(self._fit(labels - (labels > voice), len(clusters.voices) - 1))

    def distinctness(self, clusters: Clusters, voice: int) -> Floats:
        """How far a voice is from each other voice. Above 1 they are two people."""
        voices = clusters.voices
        held = np.zeros(((self._window.max() + 1) * LOCAL_SPEAKERS, len(voices)))
        np.add.at(held, (self._local, clusters.labels), gaussians.seconds(self._moments))
        in_window = held.reshape(-1, LOCAL_SPEAKERS, len(voices)).sum(axis=1)
        as_one = np.minimum(held, held[:, [voice]]).sum(axis=0)
        together = np.minimum(in_window, in_window[:, [voice]]).sum(axis=0)
        factor = np.interp((as_one + 1) / (together + 1.5), _AS_ONE, _FACTORS)

        chance = _CHANCE / (gaussians.seconds(voices) + 0.01)
        expected = factor * (_APART + chance + chance[voice])
        distinct: Floats = gaussians.distances(voices, voice) / expected
        distinct[voice] = np.inf
        return distinct

    def _elder_first(self, clusters: Clusters, voice: int) -> Clusters:
        """Of a voice's two halves, the one with more of its earlier speech keeps its place."""
        order = np.arange(len(clusters.voices))
        past = np.bincount(
            clusters.labels, gaussians.seconds(self._moments) * self._age, len(order)
        )
        if past[-1] > past[voice] and not self._settled[voice : voice + 1].any():
            order[[voice, -1]] = order[[-1, voice]]
        return Clusters(clusters.voices[order], order[clusters.labels])

    def _fit(self, labels: Array, count: int) -> Floats:
        voices: Floats = np.tensordot(np.eye(count)[labels].T, self._moments, 1)
        voices[: len(self._settled)] += self._settled
        return voices

    def _seeds(self, clusters: Clusters, fresh: Bools) -> Iterator[tuple[int, Array]]:
        """Voices, each with pieces that may be someone else's.

        These are the lesser half along each main axis of a voice, and the local speakers who are
        furthest from their voices.
        """
        whitening = np.linalg.cholesky(np.linalg.inv(gaussians.covariances(clusters.voices)))
        offsets = gaussians.means(self._moments) - gaussians.means(clusters.voices)[clusters.labels]
        offsets = (offsets[:, None] @ whitening[clusters.labels])[:, 0]
        seconds = gaussians.seconds(self._moments)
        for voice in np.unique(clusters.labels[fresh & (seconds > 0)]).tolist():
            weights = seconds * (clusters.labels == voice)
            if weights.sum() >= LEAST_SECONDS:
                for axis in np.linalg.eigh((offsets.T * weights) @ offsets).eigenvectors.T[-_AXES:]:
                    half = offsets @ axis > 0
                    lesser = half if weights[half].sum() < weights.sum() / 2 else ~half
                    yield voice, lesser & (clusters.labels == voice)

        total = np.bincount(self._local, seconds) + 0.01
        mean = np.array([np.bincount(self._local, seconds * row) for row in offsets.T]) / total
        far = np.square(mean).sum(axis=0) / (_APART + _CHANCE / total)
        far *= np.bincount(self._local, fresh) > 0
        for local in np.argsort(-far)[: min(_OUTLIERS, np.count_nonzero(far))]:
            theirs = self._local == local
            yield int(clusters.labels[np.argmax(seconds * theirs)]), theirs
