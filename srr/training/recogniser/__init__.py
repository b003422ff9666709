"""Trains the default recogniser: `study` each meeting, then `fit` to the studies."""

from srr.training.recogniser.recipe import fit, predict
from srr.training.recogniser.study import Study, study

__all__ = ["Study", "fit", "predict", "study"]
