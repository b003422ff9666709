"""Reads a pipe ahead, so that its channels are judged as a file's are."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from srr.alignment.survey import Unused, survey
from srr.errors import InputError
from srr.events import Notice, Participant
from srr.frames import Samples
from streamer.blocks import Block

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
            unused = survey(holding(), range(len(people)))
            is_proven = held.tell() < MOST_BYTES
            held.seek(0)
            again = (np.frombuffer(held.read(n), np.float32) for n in sizes)
            whole = chain((samples.reshape(-1, len(people)) for samples in again), blocks)
            if not is_proven:
                yield from whole
                return
            unused = {i: why for i, why in unused.items() if not (chosen and why is Unused.MIX)}
            if len(people) - len(unused) < 2:
                raise InputError(
                    f"{where} holds at most one microphone's sound. Check the inputs or, if "
                    "people share it, say how many with --people."
                )
            for column, why in sorted(unused.items()):
                message = f"Channel {chosen[column] if chosen else column + 1} is unused: {why}."
                ids = [people[column].id]
                yield Notice(t=0, code="source", level="warning", message=message, participants=ids)
            is_unused = np.isin(range(len(people)), list(unused))
            for block in whole:
                yield np.where(is_unused, np.float32(np.nan), block)
    except OSError as error:
        raise InputError(
            f"{where} cannot be read ahead into the temporary folder: {error.strerror}. Set TMPDIR "
            "to a folder with room."
        ) from None
