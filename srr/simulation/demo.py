"""The demo: twelve minutes of four synthetic voices, in a simulated room."""

from collections.abc import Iterator

from srr.clock import SAMPLE_RATE
from srr.events import ROLES
from srr.frames import Samples
from srr.simulation.room import Microphones, Room
from srr.simulation.script import Scene, write
from srr.simulation.voice import VOICES, perform, stretch

_ROLE = {role[0].upper(): role for role in ROLES}
# Seconds, and the initials of the roles that A, B, C and D act out. The analysis is never told.
_PLOT = [
    (40, "GSNS"),  # A opens
    (60, "NPNS"),  # B presents
    (20, "GSSN"),
    (60, "SNPN"),  # C presents
    (60, "SSNP"),  # D argues
    (40, "GSSS"),
    (80, "NPPS"),  # B and C debate
    (40, "GNSS"),
    (100, "NNNP"),  # D holds forth
    (60, "GSPN"),
    (60, "SPSS"),
    (60, "SNPS"),
    (40, "GSSS"),  # A closes
]
SEED = 1
PEOPLE = len(VOICES)
DURATION = float(sum(seconds for seconds, _ in _PLOT))
SCRIPT = write([Scene(seconds, [_ROLE[r] for r in roles]) for seconds, roles in _PLOT], seed=SEED)


def headsets() -> Iterator[Samples]:
    """What the four microphones pick up, a few seconds at a time."""
    microphones = Microphones(PEOPLE, Room(reverberation=0), SEED)  # so it starts at once
    return map(microphones.feed, perform(SCRIPT, VOICES, DURATION, seed=SEED, block=3))


def voices(start: float, seconds: float) -> Samples:
    """A stretch of the dry voices, shaped (samples, people)."""
    first, last = (round(min(t, DURATION) * SAMPLE_RATE) for t in (start, start + seconds))
    return stretch(SCRIPT, VOICES, first, last, seed=SEED)
