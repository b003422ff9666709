"""Simulated meetings with known roles: in memory, as a user's files, or laid out like AMI."""

import subprocess
import warnings
from contextlib import chdir
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
import pytest
import soundfile
from typer.testing import CliRunner

from srr.clock import SAMPLE_RATE
from srr.corpus.ami import ALIGNMENTS, SAPRU, Corpus
from srr.corpus.meeting import LabelledMeeting
from srr.errors import SrrError
from srr.events import ROLES, Label
from srr.roster import lettered
from srr.simulation.room import Microphones, Room
from srr.simulation.script import HABITS, Habit, Scene, write
from srr.simulation.voice import VOICES, perform
from srr.timeline import Span, Timeline
from streamer.cli import app
from tests.support.discussion import write_rttm
from tests.support.needs import SRR

SCENE = 60
CLIP = 20

# Everyone takes turns alike, so only the voice tells the roles apart.
BY_VOICE = {
    "protagonist": Habit(1, 2, 0, pitch=4, loudness=4),
    "supporter": Habit(1, 2, 0, pitch=4, loudness=-4),
    "neutral": Habit(1, 2, 0, pitch=-3, loudness=-4, pace=0.8),
    "gatekeeper": Habit(1, 2, 0, pitch=-3, loudness=4, pace=1.2),
}


@dataclass
class Acted:
    """Each minute the roles are dealt again."""

    id: str
    seed: int
    minutes: int = 6
    people: int = 4
    by_voice: bool = False

    def __post_init__(self):
        rng, self.duration = np.random.default_rng(self.seed), self.minutes * SCENE
        self.letters = ascii_uppercase[: self.people]
        deal, scenes = rng.permutation(max(self.people, 4)), []
        for _ in range(self.minutes):
            deal = np.roll(deal, 1)
            scenes.append(Scene(SCENE, [ROLES[card % 4] for card in deal[: self.people]]))
        habits = BY_VOICE if self.by_voice else HABITS
        self.utterances = write(scenes, seed=self.seed, habits=habits)
        self.speech = [Span(self.letters[u.person], u.start, u.end) for u in self.utterances]
        self.labels = [
            Label(letter, start, start + CLIP, role)
            for start in range(0, self.duration, CLIP)
            for letter, role in zip(self.letters, scenes[start // SCENE].roles, strict=True)
        ]

    def labelled(self, kind="scenario", speakers=None):
        return LabelledMeeting(
            id=self.id,
            kind=kind,
            participants=lettered(self.people),
            speakers=speakers or [f"{self.id}{letter}" for letter in self.letters],
            labels=self.labels,
            frames=Timeline(self.letters, self.speech, self.duration).frames,
        )

    def samples(self):
        microphones = Microphones(self.people, Room(), self.seed)
        dry = perform(self.utterances, VOICES[: self.people], self.duration, seed=self.seed)
        return np.concatenate([microphones.feed(block) for block in dry])

    def save(self, folder, name=str, timelines=None):
        """A CSV of labels, and an RTTM file beside it or in `timelines`."""
        for place in (folder, timelines or folder):
            place.mkdir(parents=True, exist_ok=True)
        rows = [
            f"{self.id},{self.id}_{x.start}_{x.end},{x.start},{x.end},"
            f"{name(x.participant)},{x.role.title()}\n"
            for x in self.labels
        ]
        (folder / f"{self.id}.csv").write_text("".join(rows), encoding="utf-8")
        speech = [(name(who).replace(" ", "_"), start, end) for who, start, end, _ in self.speech]
        write_rttm((timelines or folder) / f"{self.id}.rttm", speech)


def write_corpus(folder, meetings, *, audio=False):
    """Channels run against the letters, so that a reader which confuses the two learns nothing."""
    corpus, entries = Corpus(folder), []
    for meeting in meetings:
        meeting.save(folder / SAPRU / "scenario", timelines=folder / ALIGNMENTS)
        speakers = "".join(
            f'<speaker nxt_agent="{x}" channel="{channel}" global_name="{meeting.id}{x}"/>'
            for channel, x in enumerate(reversed(meeting.letters))
        )
        entries.append(
            f'<meeting type="scenario" observation="{meeting.id}" duration="{meeting.duration}">'
            f"{speakers}</meeting>"
        )
        if audio:
            (place := folder / "amicorpus" / meeting.id / "audio").mkdir(parents=True)
            for channel, samples in enumerate(meeting.samples().T[::-1]):
                soundfile.write(place / f"{meeting.id}.Headset-{channel}.wav", samples, SAMPLE_RATE)
    corpus.index.parent.mkdir(parents=True)
    corpus.index.write_text(f"<root>{''.join(entries)}</root>")
    return folder


def research(*words, cwd=".", fails=False):
    """What `srr train` or `srr evaluate` prints; if it is to fail, its one-line error.

    It runs in this process unless `--jobs` is given, since scikit-learn takes seconds to import.
    """
    words = [*map(str, words)]
    if "--jobs" in words:
        done = subprocess.run([*SRR, *words], cwd=cwd, capture_output=True, encoding="utf-8")
        assert bool(done.returncode) == fails, done.stderr
        assert "Traceback" not in done.stderr and "Warning" not in done.stderr, done.stderr
        return done.stderr if fails else done.stdout
    with chdir(cwd), warnings.catch_warnings(action="error", category=UserWarning):
        if fails:
            with pytest.raises(SrrError) as error:
                CliRunner().invoke(app, [*words, "--jobs", "1"], catch_exceptions=False)
            return str(error.value)
        done = CliRunner().invoke(app, [*words, "--jobs", "1"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout
