"""Listens to channels that are in step, for those that are nobody's own microphone.

It stops as soon as it is sure, so an ordinary recording is cleared in its first seconds.
"""

from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum

import numpy as np

from srr.alignment.coherence import FRAME, CrossSpectra
from srr.alignment.levels import levels, own_share, smoothed, sounding, speaking
from srr.clock import SAMPLE_RATE
from srr.frames import Floats, Samples

BLOCK = 25 * FRAME
"""The samples in a block that wastes none: 6.4 s, in whole frames of levels and of spectra."""
OWN_VOICE = 0.05
"""The `own_share` from which a channel has a speaker of its own."""
_FIRST_CHECK = 12  # seconds
_PATIENCE = 600  # seconds, for several people to speak once a channel seems to be a sum
_SPEECH = 20  # spans of speech to judge by
_EXACT, _COPY, _ALIKE = 0.98, 0.85, 0.75  # coherence
_ONE_PATH = 0.935  # a room gives less, through its reflections
_NEAR = 0.001  # seconds that sound takes to cross a recorder


class Unused(StrEnum):
    """Why a channel is nobody's own."""

    EMPTY = "empty"
    MIX = "a mix of the others"
    COPY = "a copy"
    ROOM = "no voice of its own"
    CLIP = "a short clip"


def survey(
    blocks: Iterable[Samples],
    ranking: Sequence[int],
    *,
    suspects: Collection[int] = (),
    at_least: float = _FIRST_CHECK,
) -> dict[int, Unused]:
    """The unused channels among `ranking`, which lists them best first, to choose among copies.

    `suspects` must also show a voice of their own. It listens for `at_least` so many seconds.
    """
    heard = _Heard(ranking, suspects)
    since_news, next_check, is_clear = 0.0, at_least, False
    for block in blocks:
        if heard.add(block, keep=not is_clear, spectra=since_news < _PATIENCE):
            since_news, next_check, is_clear = 0.0, at_least, False
        since_news += len(block) / SAMPLE_RATE
        if since_news >= next_check and not is_clear:
            next_check = min(2 * next_check, next_check + _PATIENCE)
            unused = heard.verdicts()
            is_open = Unused.ROOM in unused.values() or len(ranking) - len(unused) < 2
            is_plain = set(unused.values()) <= {Unused.EMPTY} and heard.is_varied()
            is_clear = not is_open and (is_plain or since_news >= _PATIENCE)
        if (is_clear or len(ranking) == 1) and len(heard.live) == len(ranking):
            break
    return heard.verdicts()


class _Heard:
    """What has been heard of the channels so far."""

    def __init__(self, ranking: Sequence[int], suspects: Collection[int]) -> None:
        self._ranking, self._suspects = ranking, suspects
        self._peaks = np.zeros(len(ranking), np.uint8)
        self._spectra = CrossSpectra(len(ranking))
        self._decibels: list[Floats] = [np.zeros((0, len(ranking)))]
        self.live: list[int] = []
        """The channels that have sounded, best first."""

    def add(self, block: Samples, *, keep: bool, spectra: bool) -> bool:
        """Whether a channel has sounded for the first time."""
        envelope = levels(block)
        self._peaks = np.maximum(self._peaks, envelope.max(axis=0, initial=0))
        before, sounds = self.live, sounding(self._peaks)
        self.live = [channel for channel in self._ranking if sounds[channel]]
        if (is_news := self.live != before) or keep:
            self._decibels.append(smoothed(envelope))
        if is_news or (keep and spectra):
            self._spectra.add(block)
        return is_news

    def is_varied(self) -> bool:
        """Whether there has been speech, and no two channels are so alike as to hide a mix."""
        decibels = np.concatenate(self._decibels).T
        pairs = ((a, b) for a in self.live for b in self.live if a < b)
        has_speech = any(speaking(decibels[channel]).sum() >= _SPEECH for channel in self.live)
        return has_speech and all(self._spectra.coherence(*pair) < _ALIKE for pair in pairs)

    def verdicts(self) -> dict[int, Unused]:
        decibels = np.concatenate(self._decibels).T
        unused = {channel: Unused.EMPTY for channel in self._ranking if channel not in self.live}

        if decibels.shape[1] < _SPEECH / 4:  # in under a second, anything is coherent
            return unused

        def used() -> list[int]:
            return [channel for channel in self.live if channel not in unused]

        def has_voice(channel: int, others: list[int]) -> bool:
            return own_share(decibels[channel], decibels[others]) >= OWN_VOICE

        while len(left := used()) > 2:
            fits = {x: self._spectra.fit_as_mix(x, [y for y in left if y != x]) for x in left}
            if not any(fits.values()):
                break
            unused[max(reversed(left), key=fits.__getitem__)] = Unused.MIX
        for channel in used():
            for better in (left := used())[: left.index(channel)]:
                if self._is_copy(channel, better) and not has_voice(channel, [better]):
                    unused[channel] = Unused.COPY
        trusted = [channel for channel in used() if channel not in self._suspects]
        voices = [x for x in used() if has_voice(x, [y for y in trusted if y != x])]
        for channel in used():
            people = [x for x in voices if x != channel and x not in unused]
            if len(people) > 1 and channel not in trusted and not has_voice(channel, people):
                unused[channel] = Unused.ROOM
        first, *rest = used() or [0]
        if all(self._is_beside(x, first) and not has_voice(x, [first]) for x in rest):
            unused |= {} if has_voice(first, rest) else dict.fromkeys(rest, Unused.COPY)
        return unused

    def _is_copy(self, a: int, b: int) -> bool:
        coherence = self._spectra.coherence(a, b)
        is_one_path = self._spectra.delays(a, b)[1].max() > _ONE_PATH
        return coherence > (_COPY if is_one_path else _EXACT)

    def _is_beside(self, a: int, b: int) -> bool:
        """Whether sound reaches both at once and about equally, as in one stereo microphone."""
        delays, strengths = self._spectra.delays(a, b)
        near, far = (
            strengths[side].max() for side in (abs(delays) <= _NEAR, abs(delays) > 2 * _NEAR)
        )
        return bool(near > 2 * far) and abs(self._spectra.gain(a, b)) < 10
