"""Measures F0, energy and syllables in the frames that are known to be speech."""

import numpy as np

from srr.clock import SAMPLES_PER_FRAME
from srr.frames import Bools, Floats, Frames, Mic, Samples
from srr.frontend import syllables
from srr.frontend.hops import FRAMES_PER_HOP, SAMPLES_PER_HOP, Array, widen
from srr.frontend.pitch import tracking
from srr.frontend.spectra import Stft
from srr.frontend.vad.detector import AHEAD, silence
from srr.frontend.vad.features import VadFeatures


class Prosody:
    """Measures prosody for a front end that knows who speaks when by other means.

    Samples and speech both count from the start, and either may be fed ahead of the other.
    """

    delay = 0.17
    """The most seconds by which the frames are behind the samples, once their speech is given."""

    def __init__(self, channels: int) -> None:
        self._stft, self._features = Stft(channels), VadFeatures(channels)
        self._cues = silence(channels)[:AHEAD]
        self._unheard = np.zeros((0, channels), bool)
        self._speech = np.zeros((0, 0), bool)

    def feed(self, samples: Samples, speech: Bools) -> Frames:
        """Take samples (samples, channels) and speech (frames, speakers); return the final frames.

        Each speaker is measured on the channel of their column, or all on the only channel, where
        `speech` may get wider. A frame that holds NaN is not heard.
        """
        joined = speech.shape[1] - self._speech.shape[1]
        self._speech = np.concatenate([np.pad(self._speech, [(0, 0), (0, joined)]), speech])
        if spectra := self._stft.feed(samples):
            self._cues = np.concatenate(
                [self._cues, self._features.measure(spectra, spectra.heard)]
            )
            unheard = np.isnan(spectra.peaks).swapaxes(1, 2).reshape(-1, samples.shape[1])
            self._unheard = np.concatenate([self._unheard, unheard])
        hops = max(min(len(self._cues) - 2 * AHEAD, len(self._speech) // FRAMES_PER_HOP), 0)
        count, speakers = hops * FRAMES_PER_HOP, speech.shape[1]
        channel = np.arange(speakers) % samples.shape[1]
        frames = Frames.silent(count, speakers)
        frames.mic[self._unheard[:count, channel]] = Mic.UNHEARD
        cues = self._cues[: hops + 2 * AHEAD].take(channel, axis=1)
        cues["usual_pitch"] = np.nan
        fill_in(frames, cues, self._speech[:count])
        self._cues = self._cues[hops:]
        self._unheard, self._speech = self._unheard[count:], self._speech[count:]
        return frames

    def finish(self) -> Frames:
        """Return the frames of all the speech given so far, taking later audio to be silence."""
        waiting, speakers = self._speech.shape
        length = waiting * SAMPLES_PER_FRAME + (AHEAD + 2) * SAMPLES_PER_HOP
        samples = np.zeros((length, self._unheard.shape[1]), np.float32)
        return self.feed(samples, np.zeros((1, speakers), bool))[:waiting]


def fill_in(frames: Frames, cues: Array, speech: Bools) -> None:
    """Give frames their speech and its prosody, from cues that go `AHEAD` hops further each way."""
    heard = frames.heard
    frames.syllables[heard] = 0
    if not speech.any():
        return
    np.logical_and(speech, heard, out=frames.speech)
    f0, nuclei = _prosody(cues, speech[::2] | speech[1::2])
    energy = cues["level"][AHEAD:-AHEAD].repeat(FRAMES_PER_HOP, axis=0)
    np.copyto(frames.f0, f0.reshape(energy.shape), where=frames.speech)
    np.copyto(frames.energy, energy, where=frames.speech)
    frames.syllables[::FRAMES_PER_HOP][nuclei & frames.speech[::FRAMES_PER_HOP]] = 1


def _prosody(cues: Array, talking: Bools) -> tuple[Floats, Bools]:
    """Pitch and nuclei where people talk, from cues that go `AHEAD` hops further either way.

    Every stretch of talk is laid end to end with its context, so silence costs nothing.
    """
    wanted = np.zeros(cues.shape, bool)
    wanted[AHEAD:-AHEAD] = talking
    people, hops = widen(wanted, before=AHEAD, after=AHEAD).T.nonzero()
    talk = cues.take(hops * cues.shape[1] + people)
    f0, nuclei = np.zeros((len(cues), FRAMES_PER_HOP, cues.shape[1])), np.zeros(cues.shape, bool)
    f0[hops, :, people], nuclei[hops, people] = tracking.track(talk), syllables.nuclei(talk)
    return f0[AHEAD:-AHEAD], nuclei[AHEAD:-AHEAD]
