"""Recordings in the forms that people have, made from samples at test time."""

import zipfile
from contextlib import closing
from fractions import Fraction

import av
import numpy as np
import soundfile
import soxr

from srr.events import Notice
from streamer.settings import load_settings
from streamer.sources.opening import open_source

RATE = 16_000
CODECS = {"opus": "libopus", "webm": "libopus", "flac": "flac"}


def voices(people, seconds=2.0, seed=0):
    """An unrelated hiss below 3 kHz for each person, which lossy codecs keep recognisable."""
    noise = np.random.default_rng(seed).normal(0, 0.1, (round(seconds * 6000), people))
    return soxr.resample(noise.astype(np.float32), 6000, RATE)


def in_turn(people, seconds):
    """Voices that take turns of three seconds, with a pause in each."""
    said = voices(people, seconds)
    time = np.arange(len(said))[:, None] / RATE
    return said * ((time // 3 % people == np.arange(people)) & (time % 1.5 < 1.1))


def save(path, samples, rate=RATE, **options):
    """Write 16 kHz samples at another rate. libsndfile writes what it can, and FFmpeg the rest."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() in (".wav", ".flac", ".aiff", ".w64", ".caf", ".mp3"):
        soundfile.write(path, soxr.resample(samples, RATE, rate), rate, **options)
    else:
        save_tracks(path, [samples], rate, **options)
    return path


def save_tracks(
    path, tracks, rate=RATE, *, codec=None, video=False, titles=(), starts=(), sparse=False
):
    """A file with several audio tracks, and perhaps a picture. A sparse one omits silence."""
    path.parent.mkdir(parents=True, exist_ok=True)
    codec = codec or CODECS.get(path.suffix[1:], "aac")
    with av.open(str(path), "w") as file:
        picture = file.add_stream("mpeg4", 1, width=16, height=16) if video else None
        tracks = [np.reshape(track, (len(track), -1)) for track in tracks]
        streams = [_add_audio(file, codec, rate, track.shape[1]) for track in tracks]
        for stream, title in zip(streams, titles, strict=False):
            stream.metadata["title"] = title
        if picture:
            frame = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8), "rgb24")
            file.mux(picture.encode(frame) + picture.encode(None))
        packets = []
        for stream, track, start in zip(streams, tracks, starts or [0] * 64, strict=False):
            packed = soxr.resample(np.ascontiguousarray(track, np.float32), RATE, rate)
            frame = av.AudioFrame.from_ndarray(packed.reshape(1, -1), "flt", stream.cctx.layout)
            frame.rate, frame.time_base, frame.pts = rate, Fraction(1, rate), round(start * rate)
            for packet in stream.encode(frame) + stream.encode(None):
                at = round((packet.pts * packet.time_base - start) * RATE)
                if not sparse or at <= 0 or track[max(at - 1600, 0) : at + 1600].any():
                    packets.append(packet)
        file.mux(sorted(packets, key=lambda packet: packet.pts * packet.time_base))
    return path


def _add_audio(file, codec, rate, channels):
    layout = {1: "mono", 2: "stereo", 4: "quad", 6: "5.1"}.get(channels, f"{channels}c")
    options = {"aac": {"aac_coder": "fast"}, "libopus": {"compression_level": "2"}}.get(codec, {})
    stream = file.add_stream(codec, rate, layout=layout, options=options)
    stream.cctx.bit_rate = min(96_000, 4 * rate) * channels
    return stream


def zipped(folder, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, file.relative_to(folder))
    return path


def opened(*sources, channels=None, **options):
    settings = load_settings(capture={"channels": channels}, **options)
    return closing(open_source([str(source) for source in sources], settings))


def played(source, seconds=10):
    """All of a source's samples, and its notices."""
    blocks = list(source.blocks(seconds))
    notices = [block for block in blocks if isinstance(block, Notice)]
    return np.concatenate([block for block in blocks if not isinstance(block, Notice)]), notices


def likeness(heard, said):
    """The correlation of each column with its original: near 1 only if they are in step."""
    count = min(len(heard), len(said))
    heard, said = np.nan_to_num(heard[:count]), said[:count]
    return (heard * said).sum(0) / np.sqrt((heard**2).sum(0) * (said**2).sum(0))
