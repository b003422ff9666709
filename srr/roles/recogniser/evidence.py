"""The recogniser's evidence: a phrase, with measured values, for each group of features."""

from srr.events import Role
from srr.frames import Floats
from srr.roles.recogniser.counts import ActCounts
from srr.roles.recogniser.features import FeatureGroup
from srr.turns.acts import Act
from srr.turns.prosody import MEASURES

_PROSODY = {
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
"""The smallest z-score that is mentioned."""
_LITTLE = 6.0
"""Seconds of talk in a minute, above which talk does not read as a reason for Neutral."""


def of_prosody(measure: int, z: float) -> str | None:
    """The phrase for a measure with this z-score; None if it is near the speaker baseline."""
    return (
        f"{_PROSODY[MEASURES[measure]][int(z > 0)]} than their usual" if abs(z) >= _CLEAR else None
    )


def of_timing(group: FeatureGroup, counts: ActCounts, person: int, role: Role) -> str | None:
    """The phrase for a group of features; None if it would add nothing to the others'."""
    latest, minute, five = counts.quoted[..., person]
    last = f"the last {_duration(latest[Act.ELAPSED])}"
    only = "only " if role == "neutral" else ""

    def share(sums: Floats, act: Act = Act.SPEAKS) -> str:
        return f"{sums[act, person] / max(sums[act].sum(), 1e-9):.0%}"

    match group:
        case FeatureGroup.TALK | FeatureGroup.FLOOR | FeatureGroup.EXCHANGES if not latest[
            Act.SPEAKS
        ]:
            return f"Has not spoken in {last}"
        case FeatureGroup.TALK if latest[Act.SPEAKS] < 1:
            return f"Spoke under 1 s of {last}"
        case FeatureGroup.TALK:
            spoken = _duration(latest[Act.SPEAKS])
            return f"Spoke {spoken} of {last} ({share(counts.quoted[0])} of talk)"
        case FeatureGroup.FLOOR if latest[Act.HOLDS] >= 1:
            return f"Held the floor for {only}{_duration(latest[Act.HOLDS])} of {last}"
        case FeatureGroup.FLOOR if not latest[Act.HOLDS]:
            return "Spoke only while others had the floor"
        case FeatureGroup.EXCHANGES if latest[Act.TAKES]:
            return f"Took the floor {only}{_times(latest[Act.TAKES])} in {last}"
        case FeatureGroup.EXCHANGES if (
            latest[Act.REMARKS] and latest[Act.REMARKS] == latest[Act.STARTS]
        ):
            return f"Spoke briefly {_times(latest[Act.REMARKS])}"
        case FeatureGroup.LATELY if minute[Act.ELAPSED] <= latest[Act.ELAPSED]:
            return None  # so early in a meeting, it is the same stretch as the talk's
        case FeatureGroup.LATELY if not only or minute[Act.SPEAKS] < _LITTLE:
            span = _duration(minute[Act.ELAPSED])
            return f"Had {share(counts.quoted[1])} of the talk in the last {span}"
        case FeatureGroup.TURN_TAKING if five[Act.TAKES]:
            return f"Took the floor {_times(five[Act.TAKES])} in {_duration(five[Act.ELAPSED])}"
        case FeatureGroup.INTERJECTING if five[Act.INTERJECTS] >= 1:
            spoken, span = _duration(five[Act.INTERJECTS]), _duration(five[Act.ELAPSED])
            return f"Chipped in for {spoken} over {span}"
        case FeatureGroup.QUIET_SPELLS if counts.meeting[Act.FILLS, person]:
            return f"Did {share(counts.meeting, Act.FILLS)} of the talking when little was said"
    return None


def of_chair(chair: Floats, person: int, role: Role, *, named: bool) -> str | None:
    """The phrase about chairing; None if it would not support this role."""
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
