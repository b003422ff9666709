"""Chooses the front end for a source."""

from srr.frontend import FrontEnd
from srr.frontend.timeline import TimelineFrontEnd, TimelineWithProsody
from streamer.settings import Settings
from streamer.sources.shared.base import SharedSource
from streamer.sources.source import Source


def front_end_for(source: Source, settings: Settings) -> FrontEnd:
    if isinstance(source, SharedSource):
        return source.front_end()
    if source.timeline and source.channels:
        channels = [*map(source.channel_of, range(len(source.speakers)))]
        return TimelineWithProsody(source.timeline, channels)
    if source.timeline:
        return TimelineFrontEnd(source.timeline)
    from srr.hearing import Hearing  # a timeline never needs it

    return Hearing(source.channels)
