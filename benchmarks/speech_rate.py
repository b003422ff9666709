"""Syllables a second of speech in each utterance, as heard against as transcribed.

python -m benchmarks.speech_rate
"""

import numpy as np

from tests.support.spoken import HEADSETS, HELD_OUT_VOICES, LAPELS, TUNING_VOICES, speech_rates


def main():
    for readers, voices in {"Held-out": HELD_OUT_VOICES, "Tuning": TUNING_VOICES}.items():
        for microphones, room in {"headsets": HEADSETS, "lapels": LAPELS}.items():
            heard, said = speech_rates(voices, room)
            print(
                f"{readers} readers, simulated {microphones}: correlation "
                f"{np.corrcoef(heard, said)[0, 1]:.2f} over {len(said)} utterances; "
                f"{heard.mean():.2f} a second heard and {said.mean():.2f} said"
            )


if __name__ == "__main__":
    main()
