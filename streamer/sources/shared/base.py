"""What a shared recording and a shared stream have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec.structs import replace

from srr.errors import SettingsError
from srr.events import Notice, Participant
from srr.frames import Samples
from srr.frontend import FrontEnd
from srr.frontend.diarisation.segmentation import Segmenter
from srr.roster import letter, lettered, unnamed_voice
from streamer.blocks import Block
from streamer.settings import Settings
from streamer.sources.source import Source

_CARRIED_OVER = ("title", "mode", "duration", "repeatable", "paths", "tracks", "plan", "date")


class SharedSource(Source):
    """Another source, with voices in the place of its shared channels.

    If none is marked as shared, its channels are one microphone's, and are mixed into one.
    """

    def __init__(self, source: Source, settings: Settings) -> None:
        self._source, self._settings = source, settings
        for name in _CARRIED_OVER:
            setattr(self, name, getattr(source, name))
        self._mixes = not source.shared
        self.shared = source.shared or (0,)
        self._people = settings.people
        if self.channels == 1 and settings.names:
            self._people = self._people or len(settings.names)
            lettered(self._people, settings.names)  # refuses a wrong count before the long work
        if self._people and len(self.shared) > 1:
            raise SettingsError(
                "--people is the count on one microphone, and several are shared. Leave it out."
            )

    @property
    def channels(self) -> int:
        return 1 if self._mixes else self._source.channels

    @abstractmethod
    def front_end(self) -> FrontEnd:
        """The front end whose columns are this source's speakers."""

    @property
    def audible(self) -> bool:
        return self._source.audible

    def read(self, start: float, seconds: float) -> Samples:
        return self._mixed(self._source.read(start, seconds))

    def close(self) -> None:
        self._source.close()

    def _segmenter(self) -> Segmenter:
        from streamer.segmenter import load_segmenter

        path = self._settings.segmentation_model
        return load_segmenter(Path(path).expanduser() if path else None)

    def _samples(self, seconds: float) -> Iterator[Samples]:
        blocks = self._source.blocks(seconds)
        return (self._mixed(block) for block in blocks if isinstance(block, np.ndarray))

    def _passed_on(self, block: Block) -> Block:
        """A block of the other source. A notice about a channel is about everyone on it."""
        if isinstance(block, Notice) and block.participants:
            speakers = enumerate(self._source.speakers)
            channels = {0 if self._mixes else c for c, p in speakers if p.id in block.participants}
            who = [p.id for i, p in enumerate(self.speakers) if self.channel_of(i) in channels]
            return replace(block, participants=who)
        return self._mixed(block) if isinstance(block, np.ndarray) else block

    def _mixed(self, samples: Samples) -> Samples:
        """The mean of the channels that are heard."""
        if not self._mixes or samples.shape[1] == 1:
            return samples
        heard = (~np.isnan(samples)).sum(axis=1, keepdims=True, dtype=np.float32)
        total = np.nansum(samples, axis=1, keepdims=True)
        return np.asarray(total / np.where(heard, heard, np.nan), np.float32)


def voices(count: int) -> list[Participant]:
    """Participants A, B, C… who share a microphone."""
    return [unnamed_voice(letter(number), number) for number in range(count)]


def notice(message: str, level: Literal["info", "warning"] = "warning") -> Notice:
    return Notice(t=0, code="source", level=level, message=message, participants=[], value="voices")
