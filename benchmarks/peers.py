"""Other speech detectors. Each takes (samples, people) at 16 kHz, and gives (frames, people).

Silero's ONNX file comes from its makers' wheel, which needs no PyTorch if it is installed with
`pip install --no-deps silero-vad`, as `make peers` does.
"""

import os
from importlib.metadata import distribution

import numpy as np
import webrtcvad

from srr.clock import SAMPLE_RATE, SAMPLES_PER_FRAME

_SILERO_CHUNK, _SILERO_CONTEXT = 512, 64


def webrtc(samples, mode=3):
    """On 30 ms at a time, its fastest."""
    size = 3 * SAMPLES_PER_FRAME
    pcm = (samples[: len(samples) // size * size].T * 32767).clip(-32767, 32767).astype(np.int16)
    speech = []
    for channel in pcm:
        vad = webrtcvad.Vad(mode)
        pieces = channel.reshape(-1, size)
        speech.append([vad.is_speech(piece.tobytes(), SAMPLE_RATE) for piece in pieces])
    return _in_frames(np.transpose(speech), size, len(samples))


def silero(samples):
    """With its makers' thresholds: on above 0.5, and off below 0.35."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    model = distribution("silero-vad").locate_file("silero_vad/data/silero_vad.onnx")
    session = onnxruntime.InferenceSession(str(model), options)
    audio = np.pad(samples.T, [(0, 0), (_SILERO_CONTEXT, 0)])
    state = np.zeros((2, len(audio), 128), np.float32)
    speech = [np.zeros(len(audio), bool)]
    for start in range(0, len(samples) - _SILERO_CHUNK + 1, _SILERO_CHUNK):
        chunk = audio[:, start : start + _SILERO_CONTEXT + _SILERO_CHUNK]
        p, state = session.run(None, {"input": chunk, "state": state, "sr": np.array(SAMPLE_RATE)})
        speech.append(p[:, 0] > np.where(speech[-1], 0.35, 0.5))
    return _in_frames(np.array(speech[1:]), _SILERO_CHUNK, len(samples))


def nearest(samples):
    """The channel that is furthest above its noise floor in the 50 ms around each frame."""
    count = len(samples) // SAMPLES_PER_FRAME
    power = samples[: count * SAMPLES_PER_FRAME].reshape(count, SAMPLES_PER_FRAME, -1).var(axis=1)
    power = np.apply_along_axis(np.convolve, 0, power, np.ones(5), "same")
    power /= np.quantile(power, 0.1, axis=0) + 1e-12
    return power == power.max(axis=1, keepdims=True)


def _in_frames(decisions, size, samples):
    middles = (np.arange(samples // SAMPLES_PER_FRAME) + 0.5) * SAMPLES_PER_FRAME
    return decisions.take((middles // size).astype(int), axis=0, mode="clip")
