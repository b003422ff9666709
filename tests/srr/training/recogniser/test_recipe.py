from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from srr import lettered
from srr.clock import to_frames
from srr.corpus.ami import Corpus
from srr.corpus.meeting import LabelledMeeting
from srr.errors import ModelError
from srr.events import ROLES, Label
from srr.roles.files import load_model, save_model
from srr.roles.model import SpeakerMetadata, judge
from srr.training.recogniser import extract, fit, predict
from srr.training.recogniser.augmentation import in_memory, joined_at
from srr.training.recogniser.examples import clip_examples
from srr.training.targets import UNLABELLED, window_for, windows_on
from tests.support.groups import estimates, even_discussion

TRAINING = ("ES2002d", "ES2003b", "ES2006b", "ES2007d", "ES2009b", "IS1007d", "TS3005b", "TS3006d")
TESTING = ("ES2008b", "ES2012d", "ES2013b", "IS1004b", "TS3010b")


def fitted(examples):
    return fit(examples, name="test", labels="test")


def accuracy(model, examples):
    right = [
        (np.argmax(list(predict(model, one).values()), axis=-1) == roles)[roles != UNLABELLED]
        for one in examples
        for roles in [one.original.roles]
    ]
    return np.concatenate(right).mean()


@pytest.fixture(scope="module")
def meetings(data):
    return {meeting.id: meeting for meeting in Corpus(data / "ami").labelled()}


@pytest.fixture(scope="module")
def examples(meetings):
    return {id: extract(meetings[id]) for id in (*TRAINING, *TESTING)}


@pytest.fixture(scope="module")
def model(examples):
    return fitted([examples[id] for id in TRAINING])


def test_eight_meetings_teach_the_roles_of_other_people(model, examples):
    assert accuracy(model, [examples[id] for id in TESTING]) > 0.79


def test_joining_five_minutes_late_costs_little(model, examples, meetings):
    late, whole = [], []
    for id in TESTING:
        copy = clip_examples(joined_at(meetings[id], 300), "live")
        later = [label for label in meetings[id].labels if label.start >= 300]
        same = clip_examples(replace(meetings[id], labels=later), "live")
        late.append(replace(examples[id], original=copy))
        whole.append(replace(examples[id], original=same))
    assert accuracy(model, whole) - accuracy(model, late) < 0.03


@pytest.mark.parametrize("protocol", ["live", "clip"])
def test_what_is_scored_is_what_a_saved_model_says_live(meetings, protocol, tmp_path):
    meeting = in_memory(meetings["ES2008b"])
    extracted = extract(meeting, protocol)
    save_model(model := fitted([extracted]), tmp_path / "model.npz")
    loaded, scored = load_model(tmp_path / "model.npz"), predict(model, extracted)
    windows = windows_on(meeting, [window_for(clip, protocol) for clip in scored])
    live = {span: judge(loaded, window, SpeakerMetadata()).p for span, window in windows}
    for clip, p in scored.items():
        np.testing.assert_allclose(live[window_for(clip, protocol)], p, atol=1e-9)


def test_labels_of_the_wrong_people_are_left_out_and_the_model_says_so(examples, meetings):
    wrong = extract(meetings["IB4002"])
    info = fitted([examples["ES2002d"], wrong]).info
    assert info.meetings == ["ES2002d"]
    assert "IB4002" in info.trained_on
    with pytest.raises(ModelError, match="do not fit the speech"):
        fitted([wrong])


@pytest.mark.parametrize("kept", [("neutral",), ("supporter",), ("protagonist", "neutral")])
def test_roles_that_are_never_labelled_are_not_predicted(meetings, kept):
    meeting = meetings["ES2008b"]
    extracted = extract(replace(meeting, labels=[x for x in meeting.labels if x.role in kept]))
    roles = np.argmax(list(predict(fitted([extracted]), extracted).values()), axis=-1)
    assert {ROLES[role] for role in roles[extracted.original.spoke]} <= set(kept)


def test_one_short_clip_is_enough_to_train(meetings):
    labels = [structs.replace(x, start=0, end=5) for x in meetings["ES2002d"].labels[:4]]
    extracted = extract(replace(meetings["ES2002d"], labels=labels))
    (p,) = predict(fitted([extracted]), extracted).values()
    assert p.sum(axis=1) == pytest.approx(1)


VOICES = {  # pitch, its spread, loudness, its spread, and pace
    "protagonist": (20, 5, 0, 0, 0),
    "supporter": (0, 0, -4, 2, 0),
    "neutral": (-20, 0, 0, 0, -1),
    "gatekeeper": (0, 0, 4, 0, 1),
}


def voiced(seed):
    """A simulated meeting whose roles show in prosody, and not at all in timing."""
    rng, frames = np.random.default_rng(seed), even_discussion(4, turn=2, seconds=900, seed=seed)
    labels, people = [], lettered(4)
    for start in range(0, 900, 30):
        clip = frames[to_frames(start) : to_frames(start + 30)]
        for person, role in enumerate(rng.choice(ROLES, 4).tolist()):
            pitch, range_, loudness, swing, pace = VOICES[role] + rng.normal(0, [6, 2, 1, 0.5, 0.3])
            speaks = clip.speech[:, person]
            noise = rng.normal(size=(2, speaks.sum()))
            clip.f0[speaks, person] = 120 + 30 * person + pitch + (10 + range_) * noise[0]
            clip.energy[speaks, person] = -20 - 5 * person + loudness + (4 + swing) * noise[1]
            clip.syllables[:, person] = speaks * (4 + pace) / 100
            labels.append(Label(people[person].id, start, start + 30, role))
    speakers = [f"{seed}{person.id}" for person in people]
    return LabelledMeeting(
        f"m{seed}", "own", people, speakers, labels, [frames].__iter__, has_audio=True
    )


def without(meeting, *arrays):
    (frames,) = meeting.frames()
    blank = {name: np.full_like(frames.f0, np.nan) for name in arrays}
    return replace(meeting, frames=[replace(frames, **blank)].__iter__)


def test_all_nine_measures_are_learnt_from_audio_and_any_may_be_missing_in_use():
    model = fitted([extract(voiced(seed)) for seed in range(4)])
    assert model.arrays()["learnt"].all()
    assert model.info.cues == ["turn timing", "pitch", "loudness", "speech rate"]

    unseen = voiced(9)
    missing = [(), ("f0",), ("f0", "energy"), ("f0", "energy", "syllables")]
    everything, no_pitch, rate, timing = (
        accuracy(model, [extract(without(unseen, *arrays))]) for arrays in missing
    )
    assert everything > 0.9
    assert everything >= no_pitch > rate > timing + 0.15
    assert timing < 0.4

    told = {role: set() for role in ROLES}
    for estimate in estimates(model, next(unseen.frames()), hop=to_frames(30)):
        for p, phrases in zip(estimate.p, estimate.evidence, strict=True):
            told[ROLES[p.argmax()]].add(phrases[0])
    assert "Higher pitch than their usual" in told["protagonist"]
    assert "Louder than their usual" in told["gatekeeper"] - told["supporter"]


def test_meetings_with_and_without_audio_train_together():
    silent = replace(without(voiced(1), "f0", "energy"), has_audio=False)
    assert fitted([extract(silent)]).info.cues == ["turn timing", "speech rate"]
    model = fitted([extract(voiced(0)), extract(silent)])
    assert "1 with audio" in model.info.trained_on
    assert accuracy(model, [extract(voiced(9))]) > 0.85
