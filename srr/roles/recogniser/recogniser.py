"""The recogniser: cues in, probabilities and evidence out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srr.events import ModelInfo
from srr.frames import Floats
from srr.roles.model import Cast, Estimate
from srr.roles.recogniser.cues import cues
from srr.turns.window import Window


class Recogniser:
    def __init__(self, info: ModelInfo, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.info = info
        self._weights, self._bias = arrays["weights"], arrays["bias"]

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return {"weights": self._weights, "bias": self._bias}

    def probabilities(self, measured: Floats) -> Floats:
        odds = np.exp(measured @ self._weights + self._bias)
        p: Floats = odds / odds.sum(axis=-1, keepdims=True)
        return p

    def estimate(self, window: Window, cast: Cast) -> Estimate:
        spoken = window.frames.speech.mean(axis=0)
        evidence = [[f"Spoke for {share:.0%} of the window"] for share in spoken]
        return Estimate(self.probabilities(cues(window)), evidence)
