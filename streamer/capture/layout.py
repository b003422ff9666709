"""How many microphones are behind a device, judged from a moment of its audio.

Asked for eight channels, a sound server gives the device's own and fills the rest with silence,
copies or mixes. A real microphone always holds something that the channels before it do not.
"""

import numpy as np

from srr.frames import Bools, Samples

_ROUNDING = 4e-5
"""A little more than a 16-bit mix differs from the exact one."""
_FILLERS = {1: slice(1, 2), 2: slice(2, 4), 4: slice(4, 5), 6: slice(6, 8)}
"""For each width, the channels into which a server that fills with sound would mix it."""


def has_sound(samples: Samples) -> bool:
    return bool(len(samples) and samples.std(axis=0).max() > _ROUNDING)


def own_signal(samples: Samples) -> Bools:
    """Which channels are neither silent nor made from the channels before them."""
    exact = samples.astype(float)
    own = np.zeros(samples.shape[1], bool)
    for index, channel in enumerate(exact.T):
        before = exact[:, own]
        rest = channel - before @ np.linalg.lstsq(before, channel)[0]
        own[index] = rest.std() > max(_ROUNDING, 0.01 * channel.std())
    return own


def width(samples: Samples) -> int:
    """The width of the device behind eight channels that hold some sound: 1, 2, 4, 6 or 8."""
    own, level = own_signal(samples), samples.std(axis=0)
    for count, fillers in _FILLERS.items():
        # A silent channel where a mix should be is a real one, with a quiet or dead microphone.
        filled = level[fillers].max() > 0.1 * level[:count].max() or not level[count:].any()
        if filled and not own[count:].any():
            return count
    return len(own)


def is_one_spot(samples: Samples) -> bool:
    """Whether the channels all hear much the same, as the microphones in a laptop's lid do."""
    heard = samples[:, samples.std(axis=0) > 0]
    with_first = np.atleast_2d(np.corrcoef(heard.T))[0, 1:]
    return bool(len(with_first) and np.median(np.abs(with_first)) > 0.7)
