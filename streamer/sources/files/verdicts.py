"""What a survey means for the user: a refusal, or channels that are left out as unused."""

from collections.abc import Sequence

from srr.errors import InputError
from srr.events import Notice, Participant
from streamer.sources.files.left_out import MIX, LeftOut
from streamer.sources.files.recording import notice
from streamer.sources.files.survey import Survey

_APART = "Record each person on a channel or file of their own, or give an RTTM from a diariser."


def check_voices(found: Survey, where: str, kind: str, left_out: LeftOut) -> None:
    """Refuse audio that holds no conversation."""
    if not found.sounding.any():
        raise InputError(
            f"{where} holds nothing but digital silence. Check the recorder's inputs, and its "
            "permission to use the microphones."
        )
    if found.sounding.sum() == 1:
        raise one_voice(f"{where} has sound on one {kind} only", left_out)
    if found.one_signal:
        raise one_voice(f"{where} has the same signal on every {kind}, so it is mono", left_out)
    if found.one_place:
        cause = f"{where} hears every voice alike on every {kind}, so it is as good as mono"
        raise one_voice(cause, left_out)


def one_voice(cause: str, left_out: LeftOut) -> InputError:
    reason = f"{cause}, and srr tells people apart by their microphones."
    return InputError(" ".join(filter(None, (reason, _APART, str(left_out)))))


def unused_columns(found: Survey, *, chosen: bool) -> dict[int, str]:
    """The columns that are nobody's, and why. One that the user chose is never called a mix."""
    silent = {column: "digitally silent" for column, on in enumerate(found.sounding) if not on}
    return silent | ({} if chosen else dict.fromkeys(found.mixes, MIX))


def unused_notices(
    unused: dict[int, str], numbers: Sequence[int], people: Sequence[Participant]
) -> list[Notice]:
    return [
        notice(f"Channel {numbers[i]} is {reason}, so it is left out as unused.", [people[i].id])
        for i, reason in sorted(unused.items())
    ]
