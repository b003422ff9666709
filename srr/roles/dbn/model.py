"""A 2011 model: a window's floor turns in, everyone's posterior out."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srr.events import ModelInfo
from srr.frames import Floats
from srr.roles.dbn.evidence import explain
from srr.roles.dbn.floor import Floor, Ints, observe
from srr.roles.dbn.parameters import Parameters
from srr.roles.dbn.search import Factors, search
from srr.roles.model import Estimate, SpeakerMetadata
from srr.turns.window import Window


class Dbn:
    def __init__(self, info: ModelInfo, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.info = info
        self.parameters = Parameters(
            *(np.asarray(arrays[field.name], np.float64) for field in fields(Parameters))
        )

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return asdict(self.parameters)

    def decode(self, floor: Floor, people: int) -> tuple[Ints, Floats]:
        """The most likely mapping of everyone to a role, and each person's posterior."""
        parameters = self.parameters
        p = np.tile(parameters.floorless / parameters.floorless.sum(), (people, 1))
        best = p.argmax(axis=1)
        scores = np.tensordot(parameters.scales, parameters.streams(floor), axes=1)
        best[floor.holders], p[floor.holders] = search(Factors.gather(floor, scores))
        return best, p

    def estimate(self, window: Window, cast: SpeakerMetadata) -> Estimate:
        floor = observe(window.turns, cast)
        _, p = self.decode(floor, window.people)
        reasons = explain(self.parameters, floor, p[floor.holders].argmax(axis=1))
        evidence = [["Spoke only while someone else held the floor"] for _ in p]
        for person, words in zip(floor.holders, reasons, strict=True):
            evidence[person] = words
        return Estimate(p, evidence)
