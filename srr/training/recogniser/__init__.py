"""Trains the default recogniser: `extract` each meeting's examples, then `fit` to them."""

from srr.training.recogniser.examples import TrainingExamples, extract
from srr.training.recogniser.recipe import fit, predict

__all__ = ["TrainingExamples", "extract", "fit", "predict"]
