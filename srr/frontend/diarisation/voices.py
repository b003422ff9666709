"""The voices of one meeting. They live in memory only."""

import numpy as np

from srr.frames import Floats
from srr.frontend.diarisation import gaussians
from srr.frontend.diarisation.clustering import Clustering, Clusters
from srr.frontend.diarisation.windows import Window
from srr.frontend.hops import Array

_UNEXPECTED = 1.4
"""How distinct a new voice must be, once there are as many as were expected."""


class Voices:
    """Learns voices from windows. Each keeps its place in `moments` for the whole meeting.

    The last `memory` windows may still change voice. Earlier ones are kept only as sums. A new
    voice must be so `distinct` while there are fewer than `people`.
    """

    def __init__(self, *, people: int | None, most: int, memory: int, distinct: float) -> None:
        self._people, self._most, self._memory, self._distinct = people, most, memory, distinct
        self.moments: Floats = np.zeros((0, *gaussians.SHAPE))
        self._settled = self.moments
        self._windows: list[Window] = []

    @property
    def seconds(self) -> Floats:
        """The speech from which each voice has been learnt."""
        return gaussians.seconds(self.moments)

    def learn(self, windows: list[Window]) -> None:
        """Fit the voices again with these later windows, and add any new voice that they hold."""
        windows = [window for window in windows if window.pieces["moments"].any()]
        if not windows:
            return
        self._windows += windows
        pieces = np.concatenate([window.pieces for window in self._windows])
        weights = self._weights(pieces)
        clustering = Clustering(pieces, weights, self._settled)
        clusters = clustering.refine(
            self.moments if len(self.moments) else pieces["moments"].sum(axis=0, dtype=float)[None]
        )
        while len(clusters.voices) < self._most:
            more, distinct = clustering.split(clusters, pieces["window"] >= windows[0].end)
            if distinct < self._needed(len(clusters.voices)):
                break
            clusters = more
        clusters = self._without_doubles(clustering, clusters)
        self.moments = clusters.voices
        self._settle(pieces, weights, clusters)

    def _without_doubles(self, clustering: Clustering, clusters: Clusters) -> Clusters:
        """A voice that was distinct from a mixture of people may be none once they are split."""
        while new := range(max(len(self.moments), 1), len(clusters.voices)):
            distinct = np.array([clustering.distinctness(clusters, voice) for voice in new])
            voice, into = divmod(int(distinct.argmin()), len(clusters.voices))
            if distinct.min() >= self._needed(len(clusters.voices) - 1):
                break
            clusters = clustering.merge(clusters, new[voice], into)
        return clusters

    def _needed(self, count: int) -> float:
        if self._people is None:
            return 1.0
        return self._distinct if count < self._people else _UNEXPECTED

    def _weights(self, pieces: Array) -> Floats:
        """Windows overlap, so a piece is shared among those that cover its middle."""
        middles = (pieces["start"] + pieces["end"]) / 2
        begun = np.searchsorted([window.start for window in self._windows], middles)
        ended = np.searchsorted([window.end for window in self._windows], middles)
        weights: Floats = 1 / (begun - ended)
        return weights

    def _settle(self, pieces: Array, weights: Floats, clusters: Clusters) -> None:
        del self._windows[: -self._memory]
        old = pieces["window"] < self._windows[0].end
        settled = np.zeros_like(clusters.voices)
        settled[: len(self._settled)] = self._settled
        np.add.at(settled, clusters.labels[old], pieces["moments"][old] * weights[old, None, None])
        self._settled = settled
