"""What the host reads in the terminal."""

import os
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Thread
from typing import TextIO

from srr.events import Event, Notice, Participant
from streamer.meeting.meeting import Meeting
from streamer.server.listener import Listener
from streamer.text import printable

_printer = ThreadPoolExecutor(1)
"""A terminal may be held, by Ctrl-S or a click in it, or be gone. The meeting must not wait."""


def say(line: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    shown = line.encode(stream.encoding, "backslashreplace").decode(stream.encoding)
    _printer.submit(print, shown, file=stream, flush=True)


def welcome(listener: Listener, meeting: Meeting, *, temporary: bool) -> None:
    lines = [f"Page:   {listener.host_link}"]
    if listener.access.needs_token:
        lines[0] += "  (with the controls: keep it to yourself)"
        lines.append(f"Watch:  {listener.watch_link}  (to share)")
        if not listener.tls:
            lines.append("        Not encrypted. On a network that you do not trust, set up TLS.")
    lines.append(f"Folder: {meeting.folder}")
    if temporary:
        lines.append("        It is temporary, and goes when srr stops. --out DIR keeps one.")
    if meeting.audio:
        lines.append("        Audio is being kept there.")
    if left_out := [p.name for p in meeting.state.participants if p.id in meeting.left_out]:
        lines.append(f"Left out: {', '.join(left_out)}")
    if meeting.state.lobby:
        lines.append("Sound check: nothing counts until you press Start on the page.")
    elif meeting.state.paused:
        lines.append("The meeting is still paused. Press Resume on the page.")
    say("\n".join([*lines, "Ctrl-C ends the meeting."]))


def warn_of(events: Iterable[Event], people: Sequence[Participant]) -> None:
    for event in events:
        if isinstance(event, Notice) and event.level == "warning":
            who = ", ".join(person.name for person in people if person.id in event.participants)
            text = printable(f"{who}: {event.message}" if who else event.message)
            say(f"Warning at {timedelta(seconds=int(event.t))}: {text}", sys.stderr)


def open_browser(link: str) -> None:
    import webbrowser

    # With no desktop, a text browser would take over the terminal.
    desktop = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if desktop or sys.platform in ("win32", "darwin"):
        Thread(target=webbrowser.open, args=[link], daemon=True).start()
