"""What the host reads in the terminal."""

import os
import re
import sys
from collections.abc import Callable, Container, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from ipaddress import ip_address
from threading import Thread
from typing import TextIO

from srr.events import Event, Notice, Participant
from streamer.meeting.hosted import HostedMeeting
from streamer.server.server import Server
from streamer.text import printable

_MOST_HINTS = 5
_printer = ThreadPoolExecutor(1)
"""A terminal may be held, by Ctrl-S or a click in it, or be gone. The meeting must not wait."""


def say(line: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    shown = line.encode(stream.encoding, "backslashreplace").decode(stream.encoding)
    _printer.submit(print, shown, file=stream, flush=True)


def say_links(server: Server, page: str = "/") -> None:
    lines = [f"Page:   {server.host_link(page)}"]
    if server.needs_token:
        lines[0] += "  (with the controls: keep it to yourself)"
        lines.append(f"Watch:  {server.watch_link()}  (to share)")
        if not server.listener.tls:
            lines.append("        Not encrypted. On a network that you do not trust, set up TLS.")
    say("\n".join(lines))


def say_join_link(server: Server) -> None:
    port, microphones = server.join_port, server.hub and server.hub.microphones
    if not (port and microphones):
        return
    link = port.links(microphones.token)[0]
    lines = [f"Join:   {link}  (for phones; the page has its QR code)"]
    if ip_address(port.listener.address).is_loopback:
        lines.append("        Only this machine can open it. Leave --host out to let phones in.")
    elif port.self_signed:
        lines.append("        A phone will warn of the certificate, which srr made. Go on past it.")
    say("\n".join(lines))


def say_meeting(meeting: HostedMeeting, left_out_ids: Container[str], *, temporary: bool) -> None:
    state = meeting.state
    lines = [f"Folder: {meeting.journal.path.parent}"]
    if temporary:
        lines.append("        It is temporary, and goes when srr stops. --out DIR keeps one.")
    if meeting.keeps_audio:
        lines.append("        Audio is being kept there.")
    if left_out := [person.name for person in state.participants if person.id in left_out_ids]:
        lines.append(f"Left out: {', '.join(left_out)}")
    if state.lobby:
        lines.append("Sound check: nothing counts until you press Start on the page.")
    elif state.paused:
        lines.append("The meeting is still paused. Press Resume on the page.")
    say("\n".join(lines))


def origin_hint() -> Callable[[str], None]:
    """Says which setting would admit a refused website: once for each of the first few."""
    told: set[str] = set()

    def hint(origin: str) -> None:
        if origin not in told and len(told) < _MOST_HINTS:
            told.add(origin)
            if re.fullmatch(r"https?://[\w.:\[\]-]{1,200}", origin, re.ASCII):
                remedy = f"If you trust it, add {origin} to server.origins in the settings."
                say(f"A page from {origin} was refused. {remedy}", sys.stderr)
            else:
                remedy = "To admit yours, serve it over HTTP and list it in server.origins."
                say(f"A page from a file or another website was refused. {remedy}", sys.stderr)

    return hint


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
