"""A meeting from who spoke when, with no audio."""

from collections.abc import Iterator

from srr.analysis.people import check_count
from srr.clock import to_frames
from srr.events import Participant
from srr.turns.timeline import Timeline
from streamer.sources.source import Block, Source


class TimelineSource(Source):
    """Speakers keep their labels as ids. `where` names the timeline in error messages."""

    def __init__(self, timeline: Timeline, title: str, where: str) -> None:
        check_count(len(timeline.speakers), where)
        self.title, self.mode, self.duration = title, "replay", timeline.duration
        self.participants = [Participant(speaker, speaker) for speaker in timeline.speakers]
        self._timeline = timeline

    def blocks(self, seconds: float) -> Iterator[Block]:
        size = max(to_frames(seconds), 1)
        for frames in self._timeline.frames():
            for first in range(0, len(frames), size):
                yield frames[first : first + size]
