"""Small meetings for tests: typed out, or drawn by hypothesis."""

from hypothesis import strategies as st

from srr import Analyser, AnalysisSettings, lettered
from srr.timeline import Span, Timeline


def timeline(duration, **speech):
    """timeline(10, A=[(0, 2)], B=[(1, 5), (6, 7)])"""
    spans = [Span(who, *span) for who, spans in speech.items() for span in spans]
    return Timeline(list(speech), spans, duration)


@st.composite
def timelines(draw, seconds=45):
    """Times fall on a coarse grid, so that turns often start, end and pause together."""
    speakers = "ABCD"[: draw(st.integers(2, 4))]
    grid = draw(st.sampled_from([0.01, 0.1, 1.0]))
    steps = st.integers(0, round(seconds / grid))
    lengths = st.integers(1, round(8 / grid))
    spans = draw(st.lists(st.tuples(st.sampled_from(speakers), steps, lengths), max_size=25))
    speech = [Span(who, at * grid, (at + length) * grid) for who, at, length in spans]
    return Timeline(list(speakers), speech, seconds)


def run(blocks, people, **settings):
    """Every event of these blocks."""
    analyser = Analyser(lettered(people), AnalysisSettings(**settings))
    return [event for block in blocks for event in analyser.feed(block)] + analyser.finish()


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]
