"""Faults through real PortAudio devices."""

import os
import re
import threading
import time
from contextlib import ExitStack, closing

import numpy as np
import psutil
import pytest

from srr.errors import DeviceError
from srr.events import Notice
from streamer.blocks import Gap
from streamer.capture import reader
from streamer.settings import load_settings
from streamer.sources.device import DeviceSource
from tests.support.virtual_room import pitches_in, tones, virtual_room  # noqa: F401


class Listener:
    """Reads a source while a test waits for something."""

    def __init__(self, source):
        self.source, self._blocks = source, source.blocks(0.1)
        self.notices, self.seconds = [], 0.0
        self.unheard = np.zeros(len(source.speakers))
        self._latest = np.zeros((0, len(source.speakers)))

    def until(self, condition):
        deadline = time.monotonic() + 40
        while not (result := condition()):
            assert time.monotonic() < deadline, (self.notices, pitches_in(self._latest))
            block = next(self._blocks)
            if isinstance(block, Notice):
                self.notices.append(block)
                continue
            if isinstance(block, Gap):
                block = np.full((block.samples, len(self.unheard)), np.nan)
            self.seconds += len(block) / 16_000
            self.unheard += np.isnan(block).sum(axis=0) / 16_000
            self._latest = np.concatenate([self._latest, block])[-4000:]
        return result

    def hears(self, pitches):
        return self.until(lambda: len(self._latest) == 4000 and pitches_in(self._latest) == pitches)

    def notice(self, code):
        return self.until(lambda: next((n for n in self.notices if n.code == code), None))

    def carry_on(self, seconds):
        end = self.seconds + seconds
        self.until(lambda: self.seconds >= end)


@pytest.fixture
def room(virtual_room):  # noqa: F811
    return virtual_room


@pytest.fixture
def listen(room):
    with ExitStack() as stack:

        def listen(*devices, channels=None):
            settings = load_settings(capture={"device": devices, "channels": channels})
            return Listener(stack.enter_context(closing(DeviceSource(settings))))

        yield listen
    assert not psutil.wait_procs(readers(), timeout=20)[1]


def plug(room, device, pitches, rate=48_000, name=None):
    room.plug(device, len(pitches), rate, name)
    room.play(device, tones(pitches, rate=rate), rate)


def readers():
    found = []
    for child in psutil.Process().children():
        try:
            found += [child] if reader.__file__ in child.cmdline() else []
        except psutil.NoSuchProcess:
            continue
    return sorted(found, key=lambda child: child.pid)


@pytest.mark.parametrize("people", [2, 4, 6])
def test_a_virtual_device_gives_as_many_people_as_it_really_has(room, listen, people):
    pitches = [200, 300, 400, 500, 600, 700][:people]
    plug(room, "room", pitches)
    listener = listen("ROO")
    assert [person.id for person in listener.source.speakers] == list("ABCDEF"[:people])
    assert listener.hears(pitches)
    assert f"{people} of room" in listener.notice("source").message


def test_chosen_channels_come_unmixed_and_in_the_order_given(room, listen):
    plug(room, "room", [200, 300, 400, 500])
    listener = listen("room", channels="2,1")
    listener.hears([300, 200])
    spectrum = np.abs(np.fft.rfft(np.nan_to_num(listener._latest), axis=0))
    assert spectrum[[100, 125]].max() < 0.1 * spectrum.max()  # 400 and 500 Hz


def test_people_can_be_spread_over_devices(room, listen):
    plug(room, "desk", [200, 300], 44_100)
    plug(room, "headset", [400], 16_000)
    assert listen("desk", "headset", "desk", channels="2,1,1").hears([300, 400, 200])


def test_a_headset_that_calls_itself_stereo_is_one_person(room, listen):
    room.plug("copied", 2)
    room.play("copied", tones([200]).repeat(2, axis=1))
    plug(room, "half", [300, 0])
    plug(room, "pair", [400, 500])
    assert listen("copied", "half", "pair").hears([200, 300, 400, 500])


def test_the_default_input_is_taken_if_it_is_a_room(room, listen):
    plug(room, "room", [200, 300, 400, 500])
    assert listen().hears([200, 300, 400, 500])


@pytest.mark.parametrize(
    ("pitches", "message"),
    [
        ([200], "is mono, and roles come from how people take turns"),
        ([200, 300], "may be one microphone with 2 channels"),
        ([200, 200, 200, 200], "may be one microphone with 4 channels"),
        ([0, 0, 0, 0], "--channels 1,2,3,4.*use the microphone"),
    ],
)
def test_a_default_input_that_is_no_room_gets_an_explanation(room, listen, pitches, message):
    plug(room, "laptop", pitches)
    with pytest.raises(DeviceError, match=message):
        listen()


@pytest.mark.parametrize(
    ("devices", "channels", "message"),
    [
        (["headset"], None, "Several inputs match 'headset'.*\n  headset_a\n  headset_b$"),
        (["zoom"], None, "No input is called 'zoom'"),
        (["_a", "headset_a"], None, "headset_a is given twice"),
        (["_a"], "1,1", "Channel 1 of headset_a is given twice"),
        (["_a"], "1", "--channels names one channel"),
        (["_a", "_b"], "1,2,3", "2 devices and 3 channels"),
    ],
)
def test_wrong_wiring_is_named(room, listen, devices, channels, message):
    room.plug("headset_a", 1)
    room.plug("headset_b", 1)
    with pytest.raises(DeviceError, match=message):
        listen(*devices, channels=channels)


def test_a_dead_channel_keeps_its_place(room, listen):
    plug(room, "room", [200, 300, 0, 0])
    assert listen("room").hears([200, 300, 0, 0])


def test_an_unplugged_headset_rejoins_by_name_while_the_other_carries_on(room, listen):
    plug(room, "left", [200], 44_100, name="Left (1- USB Audio)")
    plug(room, "right", [300], 16_000)
    listener = listen("right", "Left")
    listener.hears([300, 200])
    room.unplug("left")
    assert listener.notice("device_lost").participants == ["B"]
    listener.hears([300, None])
    plug(room, "newcomer", [700])
    listener.carry_on(1)
    plug(room, "left", [400], 44_100, name="Left (2- USB Audio)")
    assert listener.notice("device_back").participants == ["B"]
    listener.hears([300, 400])
    assert listener.unheard[1] > listener.unheard[0] + 1


def test_a_twin_that_someone_else_wears_is_never_taken_for_the_lost_one(room, listen):
    plug(room, "first", [200], name="Set (1- USB Audio)")
    plug(room, "second", [300], name="Set (2- USB Audio)")
    listener = listen("1-", "2-")
    listener.hears([200, 300])
    room.add_name("first", "Set (3- USB Audio)")  # a name that is new, on a headset that is worn
    room.unplug("second")
    listener.notice("device_lost")
    listener.carry_on(4)
    assert "device_back" not in [notice.code for notice in listener.notices]
    plug(room, "second", [400], name="Set (4- USB Audio)")
    assert "check that the right light" in listener.notice("device_back").message
    listener.hears([200, 400])


def test_an_overflow_is_counted_and_the_clock_stays_true(room, listen):
    plug(room, "room", [200, 300])
    listener = listen("room", channels="1,2")
    before = reader.now()
    listener.hears([200, 300])
    [process] = readers()
    process.suspend()
    time.sleep(4)  # longer than every buffer on the way
    process.resume()
    listener.until(lambda: listener.unheard.min() > 2)
    assert listener.notice("lost_audio").participants == ["A", "B"]
    listener.hears([200, 300])
    listener.until(lambda: 0 < reader.now() - before - listener.seconds < 0.5)


def test_a_driver_that_hangs_is_replaced(room, listen):
    plug(room, "left", [200])
    plug(room, "right", [300])
    listener = listen("left", "right", channels="1,1")
    listener.hears([200, 300])
    hung = readers()[0]
    hung.suspend()
    listener.notice("device_lost")
    listener.notice("device_back")
    listener.hears([200, 300])
    assert not hung.is_running()


def test_closing_from_another_thread_ends_the_blocks_even_if_the_driver_hangs(room, listen):
    plug(room, "room", [200, 300])
    source = listen("room", channels="1,2").source
    readers()[0].suspend()
    threading.Timer(0.3, source.close).start()
    assert list(source.blocks(0.1))


def test_a_missing_portaudio_names_the_package(tmp_path, monkeypatch):
    # As sounddevice itself fails on Linux.
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(DeviceError, match=re.escape("Install libportaudio2")):
        DeviceSource(load_settings())
