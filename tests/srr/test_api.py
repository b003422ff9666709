import numpy as np
import pytest
import soundfile
import soxr

import srr
from srr.events import Roles
from tests.support.timelines import of


def test_samples_of_any_rate_and_type_give_the_same_talk(real_minute):
    floats, rate = soundfile.read(real_minute)
    integers = soxr.resample(soundfile.read(real_minute, dtype="int32")[0], rate, 44_100)
    plain = of(Roles, srr.analyse_samples(floats, rate))[-1]
    other = of(Roles, srr.analyse_samples(integers, 44_100))[-1]
    assert other.t == plain.t == 60
    seconds = [person.talk.seconds for person in plain.people]
    assert [person.talk.seconds for person in other.people] == pytest.approx(seconds, abs=0.7)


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
    ],
)
def test_bad_input_is_refused_at_the_call(call, words):
    with pytest.raises(srr.SrrError, match=words):
        call()
