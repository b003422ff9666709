"""A file's audio tracks, as its header tells of them."""

from contextlib import closing
from dataclasses import dataclass

from srr.errors import InputError
from srr.settings import MAX_PEOPLE
from streamer.sources.container import Container
from streamer.sources.decoding import check_track
from streamer.sources.files.listing import Item

MAX_TRACKS = 2 * MAX_PEOPLE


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

    @property
    def label(self) -> str:
        return self.item.name.name + ("" if self.is_only_track else f" track {self.index + 1}")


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
            )
            for index in range(count if video and may_be_mute else max(count, 1))
        ]
