"""A 2011 model as a `RoleModel`."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srr.events import ModelInfo
from srr.frames import Floats
from srr.roles.dbn.decoder import Factors, decode
from srr.roles.dbn.evidence import explain
from srr.roles.dbn.observations import Ints, TurnSequence, observe
from srr.roles.dbn.parameters import NO_BIASES, Parameters
from srr.roles.model import Estimate, SpeakerMetadata
from srr.turns.window import Window


class Dbn:
    """A dynamic Bayesian network over a window's turns. Each speaker has one role in it."""

    def __init__(self, info: ModelInfo, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.info, arrays = info, {**NO_BIASES, **arrays}
        self.parameters = Parameters(
            *(np.asarray(arrays[field.name], np.float64) for field in fields(Parameters))
        )

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return asdict(self.parameters)

    def decode(self, sequence: TurnSequence, people: int) -> tuple[Ints, Floats]:
        """Find everyone's most likely role, and the posteriors shaped (people, roles)."""
        parameters = self.parameters
        p = np.tile(parameters.floorless / parameters.floorless.sum(), (people, 1))
        best = p.argmax(axis=1)
        scores = np.tensordot(parameters.scales, parameters.streams(sequence), axes=1)
        scores += parameters.biases(sequence)
        best[sequence.holders], p[sequence.holders] = decode(Factors.gather(sequence, scores))
        return best, p

    def estimate(self, window: Window, metadata: SpeakerMetadata) -> Estimate:
        sequence = observe(window.turns, metadata)
        _, p = self.decode(sequence, window.people)
        reasons = explain(self.parameters, sequence, p[sequence.holders].argmax(axis=1))
        evidence = [["Spoke only while someone else held the floor"] for _ in p]
        for person, words in zip(sequence.holders, reasons, strict=True):
            evidence[person] = words
        return Estimate(p, evidence)
