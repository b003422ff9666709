"""The front end: samples in; out come speech, pitch, energy and syllables for every 10 ms."""

from srr.hearing.hearing import Hearing

__all__ = ["Hearing"]
