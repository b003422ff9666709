"""Whether a stereo track holds one person, or a microphone for each of two."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.frames import Samples
from streamer.sources.files.balance import Balance
from streamer.sources.files.strands import Braid, Strand
from streamer.sources.files.survey import survey
from streamer.sources.files.tracks import AudioTrack

_BLOCK = 4  # seconds
_SLATE = 10  # seconds, of the tone that a recorder may put on all its channels
_GLANCE = 60  # seconds, for what seems to be one stereo microphone
_PATIENCE = 600  # seconds, for a second speaker of whose microphone there is no sign


def is_pair(track: AudioTrack) -> bool:
    """Whether each side of a stereo track clearly has a speaker of its own."""
    balance, doubled = Balance(2), 0
    with _sides(track) as blocks:
        for count, block in enumerate(blocks, 1):
            doubled += _is_doubled(block)
            if doubled * _BLOCK > _SLATE:
                return False
            balance.add(block)
            if balance.has_two_speakers:
                return True
            if count * _BLOCK >= _GLANCE and balance.is_one_place:
                return False
            if count * _BLOCK >= _PATIENCE and (balance.is_in_step or not balance.all_hear_speech):
                return False
    return False


def is_one_microphone(track: AudioTrack) -> bool:
    """Whether a track is mono, or clearly as good as mono."""
    if track.channels != 2:
        return track.channels == 1
    with _sides(track) as blocks:
        found = survey(islice(blocks, _PATIENCE // _BLOCK), 2, prove_silence=False)
    return found.one_signal or found.one_place


@contextmanager
def _sides(track: AudioTrack) -> Iterator[Iterator[Samples]]:
    with closing(Braid([Strand(track, (0, 1), (0, 1))], 2)) as braid:
        yield braid.blocks(_BLOCK * SAMPLE_RATE)


def _is_doubled(block: Samples) -> bool:
    """Whether one sound is on both sides, as in most stereo tracks."""
    left, right = block.T
    return bool(np.var(left - right) < 1e-3 * np.var(left))
