import numpy as np
import pytest
import soundfile
import soxr

import srr
from srr.events import Notice, Roles, Turn
from tests.support.meetings import stretch
from tests.support.timelines import of


def test_samples_of_any_rate_and_type_give_the_same_talk(real_minute):
    floats, rate = soundfile.read(real_minute)
    integers = soxr.resample(soundfile.read(real_minute, dtype="int32")[0], rate, 44_100)
    plain = of(Roles, srr.analyse_samples(floats, rate))[-1]
    other = of(Roles, srr.analyse_samples(integers, 44_100))[-1]
    assert other.t == plain.t == 60
    seconds = [person.talk.seconds for person in plain.people]
    assert [person.talk.seconds for person in other.people] == pytest.approx(seconds, abs=0.7)


HOLDERS = {
    "int16": lambda x: x,
    "int32": lambda x: x.astype(np.int32),
    "int64": lambda x: x.astype(np.int64),
    "a list": lambda x: x.tolist(),
    "floats": lambda x: x.astype(float),
    "the top of int32": lambda x: x.astype(np.int32) << 16,
    "the top of 32 bits in int64": lambda x: x.astype(np.int64) << 16,
}


@pytest.mark.parametrize("quieter", [1, 512])
@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_16_bit_values_are_heard_alike_whatever_holds_them(hold, quieter):
    values = (stretch(0, 10) * 2**15 / quieter).astype(np.int16)
    expected = list(srr.analyse_samples(values / 2**15, 16_000))
    assert of(Turn, expected)
    assert list(srr.analyse_samples(hold(values), 16_000)) == expected


def test_24_bit_values_are_heard_at_their_level():
    values = (stretch(0, 10) * 2**23).astype(np.int32)
    expected = list(srr.analyse_samples(values / 2**23, 16_000))
    assert list(srr.analyse_samples(values, 16_000)) == expected


@pytest.mark.parametrize("hold", [list, np.array])
def test_numbers_and_numpys_types_do_as_well_as_plain_ones(hold):
    plain = {"hop": 10, "chair": "1", "model": "dbn3", "formal_roles": ["ID", "PM"]}
    expected = list(srr.analyse_timeline([("0", 0, 14.5), ("1", 15, 40)], **plain))
    other = plain | {"hop": np.float64(10), "chair": 1, "formal_roles": hold(["ID", "PM"])}
    assert list(srr.analyse_timeline(hold([(0, 0, 14.5), (1, 15, 40)]), **other)) == expected


@pytest.mark.parametrize(
    ("model", "roles", "warned"),
    [
        ("dbn3", "PN,ID", [["a"]]),
        ("dbn3", ["Project Manager", None], []),
        ("dbn2", "PM,ID", [[]]),
        ("default", "PN,ID", []),
    ],
)
def test_a_2011_model_tells_of_formal_roles_that_it_cannot_use(model, roles, warned):
    events = srr.analyse_timeline([("a", 0, 1), ("b", 1, 2)], model=model, formal_roles=roles)
    assert [notice.participants for notice in of(Notice, events)] == warned


def test_a_timeline_keeps_its_speakers_labels():
    speech = [("s10", 22, 40), ("s2", 0, 21)]
    updates = of(Roles, srr.analyse_timeline(speech, hop=10, chair="s2"))
    assert [update.t for update in updates] == [10, 20, 30, 40]
    assert [person.participant for person in updates[0].people] == ["s2", "s10"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: srr.analyse_samples(np.zeros(16_000), 16_000), r"\(samples, people\)"),
        (lambda: srr.analyse_samples(np.zeros((4, 16_000)), 16_000), r"\(samples, people\)"),
        (lambda: srr.analyse_samples(np.zeros((16_000, 1)), 16_000), "only one voice"),
        (lambda: srr.analyse_samples(np.zeros((9, 2)), 16), "true rate"),
        (lambda: srr.analyse_samples(np.zeros((9, 2)), 8000, names=["Ana"]), "one for each"),
        (lambda: srr.analyse_samples(np.zeros((9, 2)), 8000, hops=3), "hops"),
        (lambda: srr.analyse_samples(np.zeros((9, 2)), 8000, hop=90), "no longer than"),
        (lambda: srr.analyse_timeline([("a", 5, 2), ("b", 0, 1)]), "a speaks from 5 to 2"),
        (lambda: srr.analyse_timeline([]), "no voices"),
        (lambda: srr.analyse_timeline([(0, 14.5, "a"), (15, 40, "b")]), "in that order"),
        (lambda: srr.analyse_timeline([("a", 0), ("b", 1)]), "in that order"),
        (lambda: srr.analyse_timeline("meeting.rttm"), "read_rttm"),
        (lambda: srr.analyse_timeline({"meeting": None}), "read_rttm"),
        (lambda: srr.analyse_timeline(None), "not a timeline"),
        (lambda: srr.analyse_samples([[0, 1], [0]], 8000), "differ in length"),
        (lambda: srr.analyse_samples(np.zeros((9, 2)), "8000"), "true rate"),
        (lambda: srr.analyse_samples(np.zeros((9, 2)), 8000, formal_roles=[1, 2]), "a word"),
        (lambda: srr.analyse_samples(np.zeros((9, 2)), 8000, names=2), "list of names"),
        (lambda: srr.AnalysisSettings(hop=90), "no longer than"),
    ],
)
def test_bad_input_is_refused_at_the_call(call, words):
    with pytest.raises(srr.SrrError, match=words):
        call()
