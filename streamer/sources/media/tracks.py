"""A file's audio tracks, as its header tells of them."""

from contextlib import closing
from dataclasses import dataclass
from datetime import datetime

from srr.alignment.lag import Clock
from srr.errors import InputError
from srr.settings import MAX_HOURS
from streamer.settings.tracks import TrackSettings
from streamer.sources.media.container import Container
from streamer.sources.media.decoding import check_track, too_long
from streamer.sources.media.item import Item

MAX_TRACKS = 32


@dataclass(frozen=True, slots=True)
class AudioTrack:
    """One audio track of a file."""

    item: Item
    index: int
    title: str
    channels: int
    duration: float | None
    in_video: bool
    is_only_track: bool
    bass_channel: int | None
    recorded: datetime | None
    timecode: float | None

    def entry(
        self, channel: int | None, clock: Clock | None = None, left_out: str | None = None
    ) -> TrackSettings:
        """A channel of it as the plan gives it."""
        return TrackSettings(
            file=self.item.label,
            track=None if self.is_only_track else self.index + 1,
            channel=None if channel is None else channel + 1,
            start=round(clock.start, 4) if clock else 0.0,
            drift=round(clock.drift * 1e6, 2) if clock else 0.0,
            left_out=left_out,
        )


def probe(item: Item, *, may_be_mute: bool = False) -> list[AudioTrack]:
    """A file's audio tracks. With `may_be_mute`, a video without any is no error."""
    path = item.fetch()
    if not path.stat().st_size:
        raise InputError(f"{item.shown} is empty. Copy or export it again, or remove it.")
    with path.open("rb") as file, closing(Container(file, item.shown)) as container:
        count, video = len(container.tracks), container.has_video
        if count > MAX_TRACKS:
            raise InputError(
                f"{item.shown} has {count} audio tracks, and the limit is {MAX_TRACKS}. "
                "Export the people's tracks alone."
            )
        if any((container.duration(i) or 0) > MAX_HOURS * 3600 for i in range(count)):
            raise too_long(item.shown)
        return [
            AudioTrack(
                item=item,
                index=index,
                channels=check_track(container, index),
                title=container.title(index),
                duration=container.duration(index),
                in_video=video,
                is_only_track=count == 1,
                bass_channel=container.bass_channel(index),
                recorded=container.recorded,
                timecode=container.timecode(index),
            )
            for index in range(count if video and may_be_mute else max(count, 1))
        ]
