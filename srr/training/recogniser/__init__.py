"""Trains the default recogniser."""

from srr.training.recogniser.recipe import Study, fit, predict, study, train

__all__ = ["Study", "fit", "predict", "study", "train"]
