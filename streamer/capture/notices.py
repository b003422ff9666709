"""What capture tells the room when audio is missing, and what to do about it."""

from collections.abc import Sequence

from srr.events import Notice, NoticeCode


def lost_audio(people: Sequence[str], seconds: float) -> Notice:
    seconds = round(seconds, 2)
    return _notice(
        "lost_audio",
        people,
        f"{seconds:g} s of audio were lost, and count as not heard. Keep the computer awake and on "
        "mains power, and close busy programs.",
        seconds,
    )


def device_lost(people: Sequence[str], device: str) -> Notice:
    return _notice(
        "device_lost",
        people,
        f"{device} has stopped. Plug it in again and it will rejoin; the meeting goes on.",
    )


def device_back(people: Sequence[str], device: str, has_twin: bool) -> Notice:
    check = " Another device has the same name: check that the right light shows." * has_twin
    return _notice("device_back", people, f"{device} is back.{check}")


def pipe_stalled(people: Sequence[str]) -> Notice:
    return _notice(
        "device_lost",
        people,
        "The pipe has fallen behind the clock. Check the program that writes to it; the meeting "
        "goes on.",
    )


def guessed(people: Sequence[str], wiring: str) -> Notice:
    return _notice(
        "source",
        people,
        f"Listening to {wiring}. If that is not one channel for each person, start again with "
        "--channels, or run `srr devices --check`.",
    )


def _notice(
    code: NoticeCode, people: Sequence[str], message: str, value: float | None = None
) -> Notice:
    return Notice(
        t=0,
        code=code,
        level="info" if code in ("device_back", "source") else "warning",
        message=message,
        participants=list(people),
        value=value,
    )
