"""Reads a pipe ahead, so that its channels are judged as a file's are."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from srr.errors import InputError
from srr.events import Participant
from srr.frames import Samples
from streamer.blocks import Block
from streamer.sources.files.left_out import LeftOut
from streamer.sources.files.survey import survey
from streamer.sources.files.verdicts import check_voices, unused_columns, unused_notices

MOST_BYTES = 2**30


def surveyed(
    blocks: Iterator[Samples], where: str, people: Sequence[Participant], chosen: Sequence[int]
) -> Iterator[Block]:
    """The blocks without their unused channels. An ordinary recording is held back for seconds."""
    sizes: list[int] = []

    def holding() -> Iterator[Samples]:
        for block in filter(len, blocks):
            sizes.append(held.write(block.tobytes()))
            yield block
            if held.tell() >= MOST_BYTES:
                return

    try:
        with tempfile.TemporaryFile() as held:
            found = survey(holding(), len(people), prove_silence=True)
            is_proven = held.tell() < MOST_BYTES
            held.seek(0)
            again = (np.frombuffer(held.read(n), np.float32) for n in sizes)
            whole = chain((samples.reshape(-1, len(people)) for samples in again), blocks)
            if not is_proven:
                yield from whole
                return
            check_voices(found, where, "channel", LeftOut())
            unused = unused_columns(found, chosen=bool(chosen))
            yield from unused_notices(unused, chosen or range(1, len(people) + 1), people)
            is_unused = np.isin(range(len(people)), list(unused))
            for block in whole:
                yield np.where(is_unused, np.float32(np.nan), block)
    except OSError as error:
        raise InputError(
            f"{where} cannot be read ahead into the temporary folder: {error.strerror}. Set TMPDIR "
            "to a folder with room, or name the channels in use with --channels."
        ) from None
