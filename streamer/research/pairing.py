"""Pairs a file of labels with the recording or RTTM file of its meeting."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from srr.corpus import tiers
from streamer.record.folder import RECORD
from streamer.sources.files.listing import contents, is_collection, is_hidden
from streamer.sources.media.item import file_item
from streamer.sources.media.tracks import probe
from streamer.sources.timeline import meetings_in

_DOCUMENTS = (".csv", ".tsv", ".txt", ".md", ".xls", ".xlsx", ".ods", ".json", ".yaml", ".npz")
_ANNOTATIONS = (".rttm", *tiers.SUFFIXES, ".pfsx")  # ELAN keeps its preferences in the last


def candidates(
    id: str, names: set[str], labels: Path, tree: Sequence[Path], audio: bool
) -> Iterator[str]:
    """Yield possible sources of a meeting: those beside the labels first, and audio first."""
    beside = [entry for entry in tree if entry.parent == labels.parent]
    for near in (beside, [entry for entry in tree if entry.parent != labels.parent]):
        named = [p for p in near if (p.name if p.is_dir() else p.stem).casefold() in names]
        timelines = [p for p in near if p.suffix.lower() == ".rttm"]
        if audio:
            yield from (str(p) for p in named if _may_be_recording(p))
        yield from (str(p) for p in named if p in timelines and len(meetings_in(p)) == 1)
        for path in timelines:
            yield from (f"{path}#{m}" for m in meetings_in(path) if m.casefold() == id.casefold())


def holds_audio(path: Path) -> bool:
    """Whether a path holds audio. Damaged audio raises, so no RTTM file silently replaces it."""
    with ExitStack() as cleanup:
        items = contents(path, cleanup) if is_collection(path) else [file_item(path)]
        media = [item for item in items if item.rank >= 0]
        return any([probe(item, may_be_mute=True) for item in media])  # noqa: C419


def _may_be_recording(path: Path) -> bool:
    if path.is_dir():
        return not (path / RECORD).exists() and any(map(_may_be_recording, path.iterdir()))
    return path.suffix.lower() not in (*_DOCUMENTS, *_ANNOTATIONS) and not is_hidden(path.name)
