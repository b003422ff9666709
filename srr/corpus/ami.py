"""The AMI Meeting Corpus in a folder, with all of its quirks.

- A letter is not always the headset's channel (EN2002c, EN2003a): `meetings.xml` says which is.
- Meetings have three to five people, and EN2003a has labels for only two of its three.
- IB4005 has no forced alignment, so its speech comes from its words, whose times swallow pauses.
- The durations in `meetings.xml` can end before the speech does, as in ES2008b.
- One of ES2008d's `participantRoles` ends at 20465 s, hours after the meeting.
- Sapru's clips are unsorted, and touch or overlap by a second.
- Sapru's labels for IB4002, and for C and D in IS1008b, seem to belong to other letters. They are
  read as published.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from xml.etree import ElementTree

from srr.corpus.labels import read_labels
from srr.corpus.meeting import Kind, LabelledMeeting, LabelSet
from srr.corpus.rttm import read_rttm
from srr.corpus.syllables import count_syllables
from srr.corpus.text import seconds, within_limit
from srr.errors import InputError
from srr.events import Label, Participant
from srr.frames import Frames
from srr.timeline import Span, Timeline

MANUAL = "ami_public_manual_1.6.2"
SAPRU = "SocialRoleAnnotation"
ALIGNMENTS = "forced_aligned"
_FETCH = "Run `srr ami fetch`."


@dataclass(frozen=True, slots=True)
class Person:
    """A participant of an AMI meeting."""

    letter: str
    channel: int
    """The N of their headset's file."""
    formal_role: str | None
    global_name: str
    """The same in every meeting that they attend."""


@dataclass(frozen=True, slots=True)
class Meeting:
    """An AMI meeting, as `meetings.xml` lists it. Its duration is in seconds."""

    id: str
    kind: Kind
    duration: float
    people: tuple[Person, ...]
    """In order of letter, as are a timeline's speakers and the headsets."""

    @property
    def participants(self) -> list[Participant]:
        return [Participant(p.letter, p.letter, p.formal_role) for p in self.people]


class Corpus:
    """The AMI corpus in a folder, as `srr ami fetch` fills it. Only `meetings.xml` is required."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.index = self.folder / MANUAL / "corpusResources" / "meetings.xml"

    @cached_property
    def meetings(self) -> dict[str, Meeting]:
        if not self.index.is_file():
            raise InputError(f"{self.folder} does not hold the AMI annotations. {_FETCH}")
        found = _read_xml(self.index, "meeting", _meeting)
        return {meeting.id: meeting for meeting in sorted(found, key=lambda meeting: meeting.id)}

    def meeting(self, id: str) -> Meeting:
        """The meeting with this id, in any letter case."""
        for meeting in self.meetings.values():
            if meeting.id.lower() == id.lower():
                return meeting
        raise InputError(f"AMI has no meeting called {id!r}. Its ids look like ES2002d.")

    def headsets(self, id: str) -> list[Path]:
        """Where each person's audio belongs, whether or not it is there."""
        meeting = self.meeting(id)
        audio = self.folder / "amicorpus" / meeting.id / "audio"
        return [audio / f"{meeting.id}.Headset-{person.channel}.wav" for person in meeting.people]

    def timeline(self, id: str) -> Timeline:
        """Who speaks when, by letter, with the transcript's syllables if the words are there."""
        meeting = self.meeting(id)
        letters = [person.letter for person in meeting.people]
        files = [self.folder / MANUAL / "words" / f"{meeting.id}.{x}.words.xml" for x in letters]
        words: list[Span] = []
        if all(file.is_file() for file in files):
            for letter, file in zip(letters, files, strict=True):
                words += filter(None, _read_xml(file, "w", partial(_word, letter)))
        speech = self._aligned(meeting.id, letters) or words
        if not speech:
            raise InputError(f"{self.folder} has no timing for {meeting.id}. {_FETCH}")
        return Timeline(letters, speech, max(meeting.duration, *(s.end for s in speech)), words)

    def frames(self, id: str) -> Iterator[Frames]:
        return self.timeline(id).frames()

    def labels(self, id: str, label_set: LabelSet = "sapru") -> list[Label]:
        """The meeting's labels in order of time; empty if it has none in this set."""
        meeting, labels = self.meeting(id), []
        letters = [person.letter for person in meeting.people]
        if label_set == "sapru":
            for file in (self.folder / SAPRU).glob(f"*/{meeting.id}.csv"):
                for read in read_labels(file).values():
                    labels += [Label(x.participant.upper(), x.start, x.end, x.role) for x in read]
                if strangers := {label.participant for label in labels} - set(letters):
                    raise InputError(
                        f"{file}: nobody in {meeting.id} is {min(strangers)}. {_FETCH}"
                    )
        else:
            for letter in letters:
                file = self.folder / MANUAL / "participantRoles" / f"{meeting.id}.{letter}.role.xml"
                read_role = partial(_role, letter, meeting.duration)
                labels += _read_xml(file, "role", read_role) if file.is_file() else []
        labels = [label for label in labels if label.end > label.start]
        return sorted(labels, key=lambda label: (label.start, label.end, label.participant))

    def labelled(self, label_set: LabelSet = "sapru") -> list[LabelledMeeting]:
        """Every meeting that has these labels, with its reference timing."""
        return [
            LabelledMeeting(
                id=meeting.id,
                kind=meeting.kind,
                participants=meeting.participants,
                speakers=[person.global_name for person in meeting.people],
                labels=labels,
                frames=partial(self.frames, meeting.id),
                label_set=label_set,
            )
            for meeting in self.meetings.values()
            if (labels := self.labels(meeting.id, label_set))
        ]

    def _aligned(self, id: str, letters: list[str]) -> list[Span]:
        file = self.folder / ALIGNMENTS / f"{id}.rttm"
        timelines = read_rttm(file).values() if file.is_file() else ()
        speech = [
            Span(span.speaker.rpartition(".")[2], span.start, span.end)
            for timeline in timelines
            for span in timeline.speech
        ]
        if strangers := {span.speaker for span in speech} - set(letters):
            raise InputError(f"{file}: nobody in {id} is {min(strangers)}. {_FETCH}")
        return speech


def series(id: str) -> str | None:
    """ES2008 for ES2008b: the four meetings of a scenario series have the same four people."""
    match = re.fullmatch(r"((?:ES2|IS1|TS3)[0-9]{3})[a-d]", id)
    return match[1] if match else None


def _read_xml[T](path: Path, tag: str, read: Callable[[ElementTree.Element], T]) -> list[T]:
    try:
        return [read(element) for element in ElementTree.parse(path).iter(tag)]
    except ElementTree.ParseError, LookupError, ValueError:
        raise InputError(f"{path} is damaged. Delete it. {_FETCH}") from None


def _meeting(element: ElementTree.Element) -> Meeting:
    people = [
        Person(
            s.attrib["nxt_agent"], int(s.attrib["channel"]), s.get("role"), s.attrib["global_name"]
        )
        for s in element.iter("speaker")
    ]
    return Meeting(
        id=element.attrib["observation"],
        kind="scenario" if element.get("type") == "scenario" else "natural",
        duration=seconds(element.get("duration") or "0"),
        people=tuple(sorted(people, key=lambda person: person.letter)),
    )


def _word(letter: str, element: ElementTree.Element) -> Span | None:
    """None for punctuation, and for the few words without times."""
    start, end = element.get("starttime"), element.get("endtime")
    if element.get("punc") or not (start and end and element.text):
        return None
    return Span(letter, float(start), within_limit(float(end)), count_syllables(element.text))


def _role(letter: str, duration: float, element: ElementTree.Element) -> Label:
    start, end = (seconds(element.attrib[name]) for name in ("starttime", "endtime"))
    return Label(letter, start, min(end, duration), element.attrib["type"].lower())
