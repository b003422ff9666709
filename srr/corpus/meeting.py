"""A meeting with role labels: what training and evaluation take."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from srr.events import Label, Participant
from srr.frames import Frames
from srr.roles.model import SpeakerMetadata

Kind = Literal["scenario", "natural", "own"]
"""AMI's acted design meetings, AMI's real ones, or a user's."""
LabelSet = Literal["sapru", "2011"]


@dataclass(frozen=True, slots=True)
class LabelledMeeting:
    """A meeting's frames, participants and role labels."""

    id: str
    kind: Kind
    participants: Sequence[Participant]
    speakers: Sequence[str]
    """Who each participant is across meetings, so that folds can keep people apart."""
    labels: Sequence[Label]
    """By participant id, in order of time. Not everyone need have one, and some may be Attacker."""
    frames: Callable[[], Iterator[Frames]]
    """Reads the meeting from its start, in blocks with a column for each participant."""
    label_set: LabelSet = "sapru"
    """Sapru's layout gives roles to clips; the 2011 paper's follows each person continuously."""
    over_speech: bool = True
    """Continuous labels are read only where their person speaks. False reads them over all time."""
    from_estimates: bool = False
    """The labels began as srr's own output."""
    has_audio: bool = False
    """The frames come from headsets through the front end, not from a timeline."""
    fingerprint: str | None = None
    """A hash of a user's own recording or timeline, by which a model recognises it."""

    @property
    def metadata(self) -> SpeakerMetadata:
        return SpeakerMetadata(
            formal_roles=tuple(person.formal_role for person in self.participants)
        )
