"""What headsets, phones and call software do to one channel of samples."""

import numpy as np
from scipy.signal import butter, lfilter, sosfilt

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME
from srr.frontend.hops import dilate
from tests.support.spoken import coded


def _frame_power(channel):
    return np.square(channel.reshape(-1, SAMPLES_PER_FRAME)).mean(axis=1) + 1e-14


def _scaled(channel, gains):
    smooth = np.interp(np.arange(0, len(gains), 0.1), np.arange(len(gains)) + 0.5, gains)
    return channel * smooth.astype(np.float32).repeat(SAMPLES_PER_FRAME // 10)


def response(channel, rng):
    """A microphone's uneven response: a bass boost or cut, and a tilt."""
    pole = np.exp(-2 * np.pi * rng.uniform(100, 1200) / SAMPLE_RATE)
    bass = lfilter(np.float32([1 - pole]), np.float32([1, -pole]), channel)
    low, tilt = 10 ** rng.uniform(-0.8, 0.5), rng.uniform(-0.7, 0.7)
    channel = channel + np.float32(low - 1) * bass
    channel[1:] += np.float32(tilt) * channel[:-1]
    return channel / np.float32(np.sqrt(low) * (1 + tilt))


def automatic_gain(channel, voice, rng):
    """Brings whatever is heard towards the level of a voice, by up to 24 dB."""
    release, envelope, levels = 1 - 2 ** rng.uniform(-7, -3), voice**2, []
    for power in _frame_power(channel).tolist():
        envelope = envelope * release if power < envelope else (envelope + power) / 2
        levels.append(envelope)
    gains = (voice / np.sqrt(levels)) ** rng.uniform(0.5, 1)
    return _scaled(channel, gains.clip(max=10 ** rng.uniform(0.4, 1.2)))


def noise_suppression(channel, voice, rng):
    """A Wiener filter on the channel's own quietest spectrum."""
    window = np.sin(np.pi * (np.arange(320, dtype=np.float32) + 0.5) / 320)
    halves = np.pad(channel, 160).reshape(-1, 160)
    spectra = np.fft.rfft(np.hstack([halves[:-1], halves[1:]]) * window, norm="ortho")
    power = lfilter([0.5], [1, -0.5], np.abs(spectra) ** 2, axis=0) + 1e-18
    noise = np.quantile(power[::8], 0.2, axis=0) * rng.uniform(2, 8)
    gains = np.maximum(1 - noise / power, 10 ** rng.uniform(-1.8, -0.5)).astype(np.float32)
    pieces = np.fft.irfft(spectra * gains, norm="ortho") * window
    return (pieces[1:, :160] + pieces[:-1, 160:]).ravel()


def gate(channel, voice, rng):
    """Digital silence, or a much lower gain, wherever the channel has been quiet for a moment."""
    loud = _frame_power(channel) > voice**2 * 10 ** rng.uniform(-3.2, -1.5)
    opened = dilate(loud, before=rng.integers(1, 10), after=rng.integers(5, 40))
    return _scaled(channel, np.where(opened, 1, rng.choice([0, 0, 0.03])))


def narrow_band(channel, voice, rng):
    band = rng.uniform(100, 350), rng.uniform(3000, 4000)
    return sosfilt(butter(5, band, "bandpass", fs=SAMPLE_RATE, output="sos"), channel)


def codec(channel, voice, rng):
    peak = np.abs(channel).max() + 1e-9
    rate = int(rng.choice([6000, 10_000, 16_000, 24_000]))
    decoded = coded((channel / peak).astype(np.float32), "libopus", "ogg", rate) * peak
    return np.pad(decoded, (0, len(channel) - len(decoded)))


def few_bits(channel, voice, rng):
    bit = voice / rng.uniform(15, 200)
    return np.rint(channel / bit) * bit


def overdriven(channel, voice, rng):
    limit = voice * rng.uniform(0.7, 4)
    return channel.clip(-limit, limit)


CHAIN = {
    noise_suppression: 0.1,
    automatic_gain: 0.12,
    gate: 0.08,
    narrow_band: 0.06,
    overdriven: 0.04,
    codec: 0.015,
    few_bits: 0.05,
}
"""Each effect, in order, and the share of meetings that have it."""
