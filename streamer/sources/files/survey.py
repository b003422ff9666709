"""Listens to a recording before it is analysed, for columns that are nobody's own microphone.

Real microphones hear each other late and through the room, so none is a sample-for-sample sum of
the others. A copy or a mix-down is. An ordinary recording is cleared in its first seconds.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from srr.clock import SAMPLE_RATE
from srr.frames import Bools, Floats, Samples
from streamer.sources.files.balance import Balance

_SILENT = 1e-20  # mean power: below anything but a codec's rounding of zeros
_SPEECH = 1e-5  # mean power of a block in which someone surely speaks
_QUIET_PATIENCE = 60 * SAMPLE_RATE  # for someone to speak, in a very quiet file
_MIX_PATIENCE = 600 * SAMPLE_RATE  # for several people to speak, once a column seems to be a sum
_EXPLAINED = 0.9  # of a mix-down's power, after lossy coding
_SAME = 0.98
_EXACT = 0.999
_NOISELESS = 0.9999  # a microphone has more noise of its own than that leaves
_RIDGE = 1e-6
_FAINTEST_MIX = 0.125  # -18 dB


@dataclass(frozen=True, slots=True)
class Survey:
    sounding: Bools
    """False for a column of digital silence."""
    one_signal: bool
    """At most one sound is on all the columns."""
    one_place: bool
    """The columns are the sides of one microphone."""
    mixes: list[int]


def survey(blocks: Iterable[Samples], width: int, *, prove_silence: bool) -> Survey:
    """With `prove_silence`, a column that has not sounded keeps it listening to the very end."""
    products = np.zeros((width, width))
    sounding = np.zeros(width, bool)
    samples = news = 0
    spoken = False
    place = _Place()
    for block in blocks:
        new = _products(block)
        products += new
        samples += len(block)
        power = new.diagonal() / len(block)
        news = samples if (power[~sounding] > _SILENT).any() else news
        sounding |= power > _SILENT
        spoken = spoken or power.max() > _SPEECH or samples - news > _QUIET_PATIENCE
        place.add(block, sounding)
        if not spoken or (prove_silence and not sounding.all()):
            continue
        alike = _correlations(products[np.ix_(sounding, sounding)])
        if _is_one_signal(alike) or place.is_one:
            continue
        if (place.is_several and not _any_sum(alike)) or samples - news > _MIX_PATIENCE:
            break
    columns = np.flatnonzero(sounding)
    products = products[np.ix_(sounding, sounding)]
    one_signal = _is_one_signal(_correlations(products))
    mixes = [] if one_signal or place.is_one else _mixes(products, columns)
    return Survey(sounding, one_signal, place.is_one, mixes)


class _Place:
    """Whether the columns that sound are in one place. It stops listening once they are not."""

    def __init__(self) -> None:
        self.is_one = self.is_several = False
        self._width, self._balance = 0, Balance(2)

    def add(self, block: Samples, sounding: Bools) -> None:
        if self.is_several or (width := int(sounding.sum())) < 2:
            return
        if width != self._width:
            # A column that wakes after speech was heard elsewhere is in another place.
            self.is_one, self.is_several = False, self._balance.has_heard_enough
            self._width, self._balance = width, Balance(width)
        self._balance.add(block[:, sounding])
        if self._balance.has_heard_enough and not self.is_several:
            self.is_one = self._balance.is_one_place
            self.is_several = not self.is_one


def _products(block: Samples) -> Floats:
    """The sums of products of each pair of columns. Time that was not heard counts as silence."""
    products = block.T @ block
    if np.isnan(products).any():
        block = np.where(np.isnan(block), np.float32(0), block)
        products = block.T @ block
    return products.astype(np.float64)


def _correlations(products: Floats) -> Floats:
    size = np.sqrt(products.diagonal())
    return np.asarray(products / np.outer(size, size))


def _is_one_signal(alike: Floats) -> bool:
    return bool((alike**2 >= _SAME).all())


def _any_sum(alike: Floats) -> bool:
    """Whether any column is explained by the others, with weights of either sign."""
    inverse = np.linalg.pinv(alike + _RIDGE * np.eye(len(alike)))
    return bool((np.abs(inverse.diagonal()) * (1 - _EXPLAINED) >= 1).any())


def _mixes(products: Floats, columns: Iterable[int]) -> list[int]:
    """The columns that are sums. The best fit goes first, since beside it voices seem sums."""
    left, found = [int(column) for column in columns], []
    while len(left) > 2 and _any_sum(_correlations(products)):
        fits = [_fit_as_mix(products, column) for column in range(len(left))]
        if max(fits) < _EXPLAINED:
            break
        best = int(np.argmax(fits))
        found.append(left.pop(best))
        products = np.delete(np.delete(products, best, 0), best, 1)
    return sorted(found)


def _fit_as_mix(products: Floats, column: int) -> float:
    """The share of a column's power that is two or more others, added at a mixer's strength."""
    alike = _correlations(products)
    parts = np.flatnonzero(alike[column] ** 2 < _EXACT)  # not itself, nor its stereo twin
    while len(parts) > 1:
        among = alike[np.ix_(parts, parts)] + _RIDGE * np.eye(len(parts))
        weights = np.linalg.lstsq(among, alike[parts, column])[0]
        if (matters := weights > 0.03).all():
            gains = weights * np.sqrt(products[column, column] / products.diagonal()[parts])
            fit = float(weights @ alike[parts, column])
            is_plain_mean = gains.min() >= 0.8 / (len(products) - 1)
            return fit if is_plain_mean or _are_faders(gains, among, fit) else 0.0
        parts = parts[matters]
    return 0.0


def _are_faders(gains: Floats, among: Floats, fit: float) -> bool:
    """Whether parts are added more strongly than they would leak to a silent listener.

    `among` are their correlations, which are twice the leakage that reaches them with no delay.
    """
    leakage = np.median(among[np.triu_indices(len(gains), 1)]) / 2
    margin = 1.5 if fit > _NOISELESS else 3
    return bool(np.exp(np.log(gains).mean()) > max(_FAINTEST_MIX, margin * leakage))
