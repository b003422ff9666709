"""Sources whose channels are shared by several people, who are told apart by voice."""

from streamer.settings import Settings
from streamer.sources.source import Source


def with_voices(source: Source, settings: Settings) -> Source:
    """The source, with voices for speakers wherever a channel is shared."""
    if not (source.shared or settings.people):
        return source
    from streamer.sources.shared.live import SharedStream
    from streamer.sources.shared.recording import SharedRecording

    try:
        return (SharedRecording if source.repeatable else SharedStream)(source, settings)
    except BaseException:
        source.close()
        raise
