import numpy as np

from srr.events import Notice
from streamer.capture.silence import DeadChannels

HISS = np.random.default_rng(0).normal(0, 1e-5, (1600, 3)).astype(np.float32)


def check(*stretches):
    """Each stretch is seconds and three gains. Gives the seconds unheard, and the notices."""
    dead = DeadChannels("ABC")
    out = [
        block
        for seconds, gains in stretches
        for _ in range(round(seconds * 10))
        for block in dead.check(HISS * np.float32(gains))
    ]
    samples = np.concatenate([block for block in out if not isinstance(block, Notice)])
    notices = [block for block in out if isinstance(block, Notice)]
    return (np.isnan(samples).sum(axis=0) / 16_000).tolist(), notices


def test_the_faintest_hiss_and_a_short_silence_are_alive():
    assert check((2.5, [1, 0, 1]), (1, [1, 1, 1]), (2.5, [1, 0, 1])) == ([0, 0, 0], [])


def test_a_dead_channel_is_not_heard_until_it_gives_a_signal():
    unheard, [notice] = check((10, [1, 0, 1]), (5, [1, 1, 1]))
    assert unheard == [0, 7, 0]
    assert (notice.code, notice.participants) == ("dead", ["B"])
    assert "mute" in notice.message


def test_silence_everywhere_points_at_permission_once():
    _, [notice] = check((0.2, [1, 0, 0]), (10, [0, 0, 0]))
    assert notice.participants == ["A", "B", "C"]
    assert "permission" in notice.message


def test_a_gated_headset_is_reported_now_and_then():
    _, notices = check(*[(9, [0, 1, 1]), (1, [1, 1, 1])] * 40)
    assert len(notices) == 2


def test_an_unplugged_device_is_not_called_dead():
    assert check((10, [1, np.nan, 1])) == ([0, 10, 0], [])
