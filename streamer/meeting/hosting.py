"""Carries out the host's commands."""

from streamer.meeting import commands
from streamer.meeting.commands import Command, Refused
from streamer.meeting.meeting import Meeting
from streamer.text import printable

_STATES = {
    "lobby": "The meeting has not started yet.",
    "listening": "The meeting is under way.",
    "paused": "The meeting is paused.",
    "ended": "The meeting is over.",
}


def obey(meeting: Meeting, command: Command) -> None:
    """Each command takes effect as a recorded event, or raises an `SrrError` that says why not."""
    state = meeting.state
    match command, state.phase:
        case _, "ended":
            raise over()
        case commands.Start(), "lobby":
            meeting.start()
        case commands.Pause(), "listening":
            meeting.pause()
        case commands.Resume(), "paused":
            meeting.notify("resumed", "Listening again." if meeting.live else "Playing again.")
        case commands.Finish(), _:
            meeting.finish()
        case commands.Rename(who, name), _:
            meeting.analyser.rename(_known(meeting, who), _clean(name))
            meeting.record()
        case commands.Exclude(who, excluded), _:
            if _known(meeting, who) in meeting.roster.departed:
                raise Refused("They have left, so nothing of theirs is being analysed.")
            meeting.analyser.exclude(who, excluded)
            meeting.record()
        case commands.Merge(who, into), _:
            meeting.analyser.merge(_known(meeting, who), _known(meeting, into))
            meeting.record()
        case commands.Speed(speed), _:
            if meeting.live:
                raise Refused("A live meeting goes at its own speed.")
            meeting.notify("speed", f"Playing at {speed:g} times real time.", value=float(speed))
        case commands.WallRoles(shown), _:
            message = f"The wall view {'shows' if shown else 'hides'} roles."
            meeting.notify("wall_roles", message, value=shown)
        case _, phase:
            raise Refused(_STATES[phase])


def over() -> Refused:
    return Refused(_STATES["ended"])


def _known(meeting: Meeting, id: str) -> str:
    """Commands give ids, never names: a name can change, or be someone else's id."""
    if id not in (ids := [person.id for person in meeting.roster.participants]):
        raise Refused(f"Nobody here has the id {id[:80]!r}. Choose from {', '.join(ids)}.")
    return id


def _clean(name: str) -> str:
    if not (name := " ".join(printable(name).split())):
        raise Refused("A name cannot be empty.")
    return name
