"""Per-turn F0 statistics against the truth, beside Praat's and WORLD DIO's.

python -m benchmarks.pitch

Every tracker is scored inside the true turns. Errors are percentages of the turn's median F0.
"""

from itertools import islice

import numpy as np
import parselmouth
import pyworld
from scipy.ndimage import gaussian_filter1d, median_filter

from srr.clock import FRAME_RATE, SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.simulation.room import mix
from tests.support import known_pitch
from tests.support.background import NOISES, with_noise
from tests.support.spoken import HEADSETS, HELD_OUT_VOICES, LAPELS, hear, utterances

PITCHES = {"32": 290, "163": 80, "1088": 230, "1867": 105, "5789": 185, "6848": 135}
"""The median Hz that each reader is given."""
TURNS_EACH = 8


def resynthesised(voice, median):
    """A reader's words, spoken again by the WORLD vocoder on a smooth contour that we choose."""
    for samples, _ in islice(utterances(voice), TURNS_EACH):
        samples = samples[: 4 * SAMPLE_RATE].astype(float)
        f0, times = pyworld.dio(samples, SAMPLE_RATE, f0_floor=60, frame_period=10)
        f0 = pyworld.stonemask(samples, f0, times, SAMPLE_RATE)
        envelope = pyworld.cheaptrick(samples, f0, times, SAMPLE_RATE)
        noisiness = pyworld.d4c(samples, f0, times, SAMPLE_RATE)
        voiced = (f0 > 0) & (noisiness[:, 0] < 0.5)
        octaves = np.interp(times, times[voiced], median_filter(np.log2(f0[voiced]), 7))
        octaves = gaussian_filter1d((octaves - np.median(octaves[voiced])).clip(-0.35, 0.7), 2)
        f0 = voiced * median * 2**octaves
        sound = pyworld.synthesize(f0, envelope, noisiness, SAMPLE_RATE, 10)
        yield known_pitch.turn(sound.astype(np.float32), f0)


def praat(samples, **limits):
    pitch = parselmouth.Sound(samples, SAMPLE_RATE).to_pitch_ac(1 / FRAME_RATE, **limits)
    return np.pad(pitch.selected_array["frequency"], (round(pitch.t1 * FRAME_RATE), 10))


def dio(samples):
    f0, times = pyworld.dio(samples, SAMPLE_RATE, f0_floor=60, frame_period=10, speed=4)
    return pyworld.stonemask(samples, f0, times, SAMPLE_RATE)


def on_each_channel(tracker, **options):
    def track(samples):
        f0 = np.stack([tracker(channel.astype(float), **options) for channel in samples.T], axis=1)
        return np.where(f0 > 0, f0, np.nan)[: len(samples) // SAMPLES_PER_FRAME]

    return track


TRACKERS = {
    "srr": lambda samples: hear(samples).f0,
    "Praat": on_each_channel(praat),
    "Praat, 60-550 Hz": on_each_channel(praat, pitch_floor=60, pitch_ceiling=550),
    "DIO + StoneMask": on_each_channel(dio),
}


def cases(pitches):
    readers = [list(resynthesised(voice, median)) for voice, median in pitches.items()]
    sets = {
        "PTDB-TUG": (list(known_pitch.laryngograph_turns()), 2),
        "Resynthesised": ([turn for turns in zip(*readers, strict=True) for turn in turns], 6),
    }
    for name, (turns, people) in sets.items():
        yield f"{name}, clean", *known_pitch.in_turn(turns, people)
        dry, truth, places = known_pitch.in_turn(turns, people, overlap=100)
        yield f"{name}, simulated headsets", mix(dry, HEADSETS), truth, places
        yield f"{name}, simulated lapels", mix(dry, LAPELS), truth, places
        for noise, kind in NOISES.items():
            noisy = with_noise(mix(dry, HEADSETS), np.isfinite(truth), kind)
            yield f"{name}, simulated headsets, {noise} 12 dB down", noisy, truth, places


def main():
    assert tuple(PITCHES) == HELD_OUT_VOICES
    columns = [*known_pitch.STATISTICS, "gross", "voicing"]
    for name, samples, truth, places in cases(PITCHES):
        print(f"\n{name} ({len(places)} turns)\n{'':18}" + "".join(f"{c:>9}" for c in columns))
        for tracker, track in TRACKERS.items():
            f0 = track(samples)
            found, true = (np.concatenate([t[place] for place in places]) for t in (f0, truth))
            figures = [
                *known_pitch.turn_errors(f0, truth, places).mean(axis=0),
                known_pitch.gross_errors(found, true),
                np.mean(np.isnan(found) != np.isnan(true)),
            ]
            print(f"{tracker:18}" + "".join(f"{figure:9.1%}" for figure in figures))


if __name__ == "__main__":
    main()
