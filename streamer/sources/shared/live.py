"""A device or a pipe with one microphone for everyone."""

from collections.abc import Iterator

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.errors import SettingsError
from srr.frontend import FrontEnd
from srr.frontend.diarisation.live import DiarisingFrontEnd
from streamer.blocks import Block
from streamer.settings import Settings
from streamer.sources.shared.base import SharedSource, notice, voices
from streamer.sources.source import Source

_PATIENCE = (60, 180)
"""The seconds after which it is worth saying that there is no voice, or only one."""
_TOO_FEW = (
    "No speech has been found, only silence, noise or music. Check that the right microphone is "
    "in use, and put it in the middle of the table.",
    "Only one voice has been found so far, and roles come from how people take turns. If others "
    "have spoken, move the microphone nearer to them, and let each talk alone for ten seconds.",
)


class SharedStream(SharedSource):
    """Audio that is heard only once, so that voices are learnt as they come."""

    def __init__(self, source: Source, settings: Settings) -> None:
        super().__init__(source, settings)
        if settings.exclude and not (settings.lobby and source.mode == "live"):
            raise SettingsError(
                "Nobody can be left out before their voice is known. Use `srr live --lobby`, and "
                "let everyone speak in the sound check, in the order of their names."
            )
        if source.absent:
            raise next(iter(source.absent.values()))
        self.speakers = voices(self._people or 0)
        self._front_end = DiarisingFrontEnd(self._segmenter(), len(self.speakers))

    def front_end(self) -> FrontEnd:
        return self._front_end

    def channel_of(self, speaker: int) -> int:
        return 0

    def blocks(self, seconds: float) -> Iterator[Block]:
        heard, said = 0.0, set()
        for block in self._source.blocks(seconds):
            yield self._passed_on(block)
            heard += len(block) / SAMPLE_RATE if isinstance(block, np.ndarray) else 0
            if (found := self._found()) < 2 and heard > _PATIENCE[found] and found not in said:
                said.add(found)
                yield notice(_TOO_FEW[found])
        if (found := self._found()) < 2 and found not in said:
            yield notice(_TOO_FEW[found])

    def _found(self) -> int:
        return int((self._front_end.learnt() > 0.5).sum())
