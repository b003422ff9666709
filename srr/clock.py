"""Time is the sample count: whole 10 ms frames inside, seconds at the edges."""

SAMPLE_RATE = 16_000
FRAME_RATE = 100
SAMPLES_PER_FRAME = SAMPLE_RATE // FRAME_RATE


def to_frames(seconds: float) -> int:
    return round(seconds * FRAME_RATE)


def to_seconds(frames: int) -> float:
    return frames / FRAME_RATE
