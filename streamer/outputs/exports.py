"""A meeting as an ELAN file or a Praat TextGrid."""

from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from srr.errors import InputError
from streamer.outputs.files import replacing
from streamer.outputs.media import link_media
from streamer.outputs.shareable import began
from streamer.outputs.tiers import Tier, tiers_of
from streamer.record.reading import Record, read_record


def export(folder: Path, to: str, *, blank: bool = False) -> Path:
    """Write "eaf" or "textgrid" into the meeting's folder, and return the file.

    A `blank` one has no estimates. People annotate in these files, so one that differs from the
    new export is never replaced.
    """
    record = read_record(folder)
    tiers, length = tiers_of(record, blank=blank)
    if not length:
        raise InputError(
            f"The meeting in {folder} ended before it began: there is nothing to export."
        )
    suffix = ".eaf" if to == "eaf" else ".TextGrid"
    content = _eaf(tiers, record) if to == "eaf" else _textgrid(tiers, length)
    stem = "labels" if blank else "meeting"
    paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
    path = next(p for p in paths if not p.exists() or p.read_bytes() == content.encode())
    with replacing(path) as file:
        file.write(content)
    return path


def _eaf(tiers: list[Tier], record: Record) -> str:
    from pympi import Elan

    eaf = Elan.Eaf(author="srr")
    eaf.adocument["DATE"] = began(record).isoformat(timespec="seconds")
    eaf.remove_tier("default")
    for media in link_media(record):
        # ELAN takes these for paths, and does not decode percent signs.
        eaf.add_linked_file(
            f"file:///{media.path.name}",
            relpath=f"./{media.path}",
            mimetype=media.type,
            time_origin=round(media.skip * 1000) or None,
        )
    for tier in tiers:
        eaf.add_tier(tier.name, part=tier.person or None)
        for start, end, text in tier.intervals:
            eaf.add_annotation(tier.name, round(start * 1000), round(end * 1000), text)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{Elan.to_string(eaf)}'


def _textgrid(tiers: list[Tier], length: float) -> str:
    from praatio import textgrid
    from praatio.utilities.constants import Interval

    grid = textgrid.Textgrid(0, length)
    for tier in tiers:
        intervals = [Interval(*interval) for interval in tier.intervals]
        grid.addTier(textgrid.IntervalTier(tier.name, intervals, 0, length))
    with TemporaryDirectory() as scratch:  # praatio writes only to a path
        path = Path(scratch, "meeting.TextGrid")
        grid.save(str(path), format="long_textgrid", includeBlankSpaces=True)
        return path.read_text("utf-8")
