from types import SimpleNamespace

import numpy as np
import pytest

from streamer.capture.check import channel_states, find_voice, room_yaml
from streamer.capture.monitor import Reading
from streamer.capture.wiring import Seat
from streamer.settings import load_settings


def readings(levels, count):
    sway = np.random.default_rng(0).normal(0, 1, (count, len(levels)))
    fine = np.zeros(len(levels), bool)
    return [Reading(np.array(levels) + row, fine, fine, fine) for row in sway]


def voice(floors, levels, count=30):
    take = readings(levels, count)
    return find_voice(take, readings(floors, 10) + take)


@pytest.mark.parametrize(
    ("floors", "levels"),
    [
        ([-70, -70, -70], [-50, -25, -45]),
        ([-50, -80, -70], [-28, -40, -50]),  # the neighbour has 30 dB more gain, and is the louder
        ([-80, -60, -80], [-52, -25, -55]),  # the speaker's own microphone hisses
        ([-np.inf, -65, np.nan], [-60, -25, np.nan]),  # a noise gate, and a device that has gone
    ],
)
def test_the_speakers_own_channel_is_found(floors, levels):
    assert voice(floors, levels).channel == 1


def test_a_knock_or_a_quiet_room_is_nobody():
    assert voice([-70, -70], [-10, -30], count=5) is None
    assert voice([-70, -40], [-70, -40]) is None


def test_a_noisy_channel_is_named():
    fine, noisy = np.zeros(2, bool), np.array([False, True])
    take = [Reading(np.array([-60.0, -10.0]), fine, fine, noisy)] * 30
    assert [fault for _, fault in channel_states(take)] == ["", "too noisy"]
    assert find_voice(take, readings([-60, -30], 10) + take).noisy


def test_the_file_loads_back_whatever_people_and_devices_are_called(tmp_path):
    names = ["No", "007", "Zoë, Jr.", "李伟", "<b>#x: y"]
    labels = ["A: USB Audio (hw:1,0)", "Set #2", "A: USB Audio (hw:1,0)", "true", "[x]"]
    seats = [
        Seat(SimpleNamespace(input=SimpleNamespace(label=label)), channel)
        for label, channel in zip(labels, [2, 1, 1, 1, 1], strict=True)
    ]
    (tmp_path / "room.yaml").write_text(room_yaml(names, seats), "utf-8")
    settings = load_settings(tmp_path / "room.yaml")
    assert (settings.names, settings.capture.device) == (names, labels)
    assert settings.capture.channels == [2, 1, 1, 1, 1]
