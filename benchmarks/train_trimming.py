"""Trains the network that trims the segmentation model's boundaries, and writes it into srr.

python -m benchmarks.train_trimming
"""

from dataclasses import replace

import numpy as np
from sklearn.neural_network import MLPClassifier

from srr.clock import FRAME_RATE, SAMPLES_PER_FRAME
from srr.frontend.diarisation import trimming
from srr.frontend.diarisation.features import measure
from srr.frontend.diarisation.segmentation import LOCAL_SPEAKERS, WINDOW, activity
from srr.simulation.room import VOICE_LEVEL, mix
from streamer.segmenter import load_segmenter
from tests.support.one_microphone import LAPTOP, group, simulated, ten_real_minutes
from tests.support.spoken import TUNING_VOICES

TIMINGS = ["IS1003b", "IS1000b", "IS1008c", "IS1004d", "TS3005b", "TS3009b", "IS1006b", "TS3010c"]
ROOMS = [replace(LAPTOP, reverberation=seconds) for seconds in (0.25, 0.4, 0.55)]
EPOCHS = [3e-3] * 8 + [1e-3] * 4 + [3e-4] * 3
TRAINED_ON = (
    "Minutes 2 to 7 of AMI's ES2002a (headset mix), as they are and in simulated rooms; and AMI "
    f"timing (IS and TS series) spoken by LibriSpeech readers {', '.join(TUNING_VOICES)} around a "
    "simulated laptop. No recording from a real table microphone."
)


def meetings():
    """Each meeting, with the seconds from one of its windows to the next."""
    real = ten_real_minutes()[0:300]
    yield real, 1
    for seed, room in enumerate(ROOMS):
        dry = real.audio[:, None] * 10 ** (VOICE_LEVEL / 20) / real.audio.std()
        yield replace(real, audio=mix(dry, room, seed)[:, 0]), 7
    for seed, name in enumerate(TIMINGS):
        speech, voices = group(name, 4, 600, 150), np.roll(TUNING_VOICES, seed)
        yield simulated(speech, voices, seed, ROOMS[seed % len(ROOMS)]), 7


def examples(segmenter, meeting, step):
    """Inputs, and whether more people speak than the likelier local speakers account for."""
    features = measure(meeting.audio)
    scored = np.ones(len(features), bool) if meeting.scored is None else meeting.scored
    for index, start in enumerate(range(0, len(meeting.speech) - WINDOW, step * FRAME_RATE)):
        span = slice(start, start + WINDOW)
        talking = activity(
            segmenter, meeting.audio[start * SAMPLES_PER_FRAME :][: WINDOW * SAMPLES_PER_FRAME]
        )
        wanted = scored[span] & (np.arange(WINDOW) % 4 == index % 4)
        for local in range(LOCAL_SPEAKERS):
            possible, rows = trimming.inputs(talking, features[span], local)
            likelier = (talking > np.maximum(talking[:, [local]], 0.5)).sum(axis=1)
            if len(rows):
                answers = meeting.speech[span].sum(axis=1) > likelier
                yield rows[wanted[possible]], answers[possible & wanted]


def fit(rows, answers):
    model = MLPClassifier((16,), alpha=0.3, batch_size=256, random_state=0)
    for rate in EPOCHS:
        model.partial_fit(rows, answers, classes=[False, True])
        model._optimizer.learning_rate_init = rate
    (hidden, output), (hidden_bias, output_bias) = model.coefs_, model.intercepts_
    return {
        "hidden": hidden,
        "hidden_bias": hidden_bias,
        "output": output[:, 0],
        "output_bias": output_bias,
    }


def main():
    segmenter = load_segmenter()
    parts = [part for meeting in meetings() for part in examples(segmenter, *meeting)]
    rows, answers = map(np.concatenate, zip(*parts, strict=True))
    np.savez_compressed(trimming.NETWORK, trained_on=TRAINED_ON, **fit(rows, answers))
    print(f"Learned from {len(rows):,} frames, and wrote {trimming.NETWORK}")


if __name__ == "__main__":
    main()
