"""Puts in words what was measured under the topics that most moved an estimate."""

from srr.events import Role
from srr.frames import Floats
from srr.roles.recogniser.cues import Topic
from srr.roles.recogniser.tallies import Tallies
from srr.turns.acts import Act
from srr.turns.prosody import MEASURES

_VOICE = {
    "f0_mean": ("Lower pitch", "Higher pitch"),
    "f0_sd": ("Steadier pitch", "More varied pitch"),
    "f0_min": ("Lower pitch", "Higher pitch"),
    "f0_max": ("Lower pitch", "Higher pitch"),
    "f0_median": ("Lower pitch", "Higher pitch"),
    "f0_range": ("Steadier pitch", "More varied pitch"),
    "energy_mean": ("Quieter", "Louder"),
    "energy_sd": ("Steadier loudness", "More varied loudness"),
    "speech_rate": ("Slower speech", "Faster speech"),
}
_CLEAR = 0.25
"""Standard deviations from their usual that are worth a mention."""
_LITTLE = 6.0
"""Seconds in a minute. More talk than this would not read as a reason for Neutral."""


def of_voice(measure: int, z: float) -> str | None:
    return f"{_VOICE[MEASURES[measure]][int(z > 0)]} than their usual" if abs(z) >= _CLEAR else None


def of_timing(topic: Topic, tallies: Tallies, person: int, role: Role) -> str | None:
    """None where there is nothing to tell that the other topics would not."""
    told, minute, five = tallies.told[..., person]
    last = f"the last {_duration(told[Act.ELAPSED])}"
    only = "only " if role == "neutral" else ""

    def share(sums: Floats, act: Act = Act.SPEAKS) -> str:
        return f"{sums[act, person] / max(sums[act].sum(), 1e-9):.0%}"

    match topic:
        case Topic.TALK | Topic.FLOOR | Topic.EXCHANGES if not told[Act.SPEAKS]:
            return f"Has not spoken in {last}"
        case Topic.TALK if told[Act.SPEAKS] < 1:
            return f"Spoke under 1 s of {last}"
        case Topic.TALK:
            spoken = _duration(told[Act.SPEAKS])
            return f"Spoke {spoken} of {last} ({share(tallies.told[0])} of talk)"
        case Topic.FLOOR if told[Act.HOLDS] >= 1:
            return f"Held the floor for {only}{_duration(told[Act.HOLDS])} of {last}"
        case Topic.FLOOR if not told[Act.HOLDS]:
            return "Spoke only while others had the floor"
        case Topic.EXCHANGES if told[Act.TAKES]:
            return f"Took the floor {only}{_times(told[Act.TAKES])} in {last}"
        case Topic.EXCHANGES if told[Act.REMARKS] and told[Act.REMARKS] == told[Act.STARTS]:
            return f"Spoke briefly {_times(told[Act.REMARKS])}"
        case Topic.LATELY if minute[Act.ELAPSED] <= told[Act.ELAPSED]:
            return None  # so early in a meeting, it is the same stretch as the talk's
        case Topic.LATELY if not only or minute[Act.SPEAKS] < _LITTLE:
            span = _duration(minute[Act.ELAPSED])
            return f"Had {share(tallies.told[1])} of the talk in the last {span}"
        case Topic.TURN_TAKING if five[Act.TAKES]:
            return f"Took the floor {_times(five[Act.TAKES])} in {_duration(five[Act.ELAPSED])}"
        case Topic.INTERJECTING if five[Act.INTERJECTS] >= 1:
            spoken, span = _duration(five[Act.INTERJECTS]), _duration(five[Act.ELAPSED])
            return f"Chipped in for {spoken} over {span}"
        case Topic.QUIET_SPELLS if tallies.meeting[Act.FILLS, person]:
            return f"Did {share(tallies.meeting, Act.FILLS)} of the talking when little was said"
    return None


def of_chair(chair: Floats, person: int, role: Role, *, named: bool) -> str | None:
    """Chairing is a reason only for a Gatekeeper, and another's chairing only for the rest."""
    if role == "gatekeeper" and chair[person] > 0.5:
        return "Named as the chair" if named else "Seems to be chairing the meeting"
    if role == "gatekeeper":
        return "May be chairing the meeting" if chair[person] > 0.3 else None
    if chair.max() > 0.5 and chair.argmax() != person:
        return "Someone else is the chair" if named else "Someone else seems to be chairing"
    return None


def _duration(seconds: float) -> str:
    if seconds < 1:
        return "under 1 s"
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} minutes"


def _times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(round(count), f"{count:.0f} times")
