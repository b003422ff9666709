"""From the settings to open devices: who is on which channel of which."""

import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from srr.errors import DeviceError
from srr.frames import Samples
from srr.settings import MAX_PEOPLE, MIN_PEOPLE
from streamer.capture import layout, reader
from streamer.capture.inputs import Input, find, find_each, listing
from streamer.capture.stream import PERMISSION, Stream
from streamer.settings.capture import CaptureSettings

_LISTEN_SECONDS = 0.4
_GIVE_UP_SECONDS = 3.0
_GUIDE = "or run `srr devices --check`"
_WINDOWS_WIDTH = (
    " If it has more inputs, choose a format with all its channels in the Sound control panel, "
    "under Recording, Properties, Advanced."
) * (sys.platform == "win32")


@dataclass(frozen=True, slots=True)
class Seat:
    """The device and channel on which one person is heard."""

    stream: Stream
    channel: int
    """From 1."""


def connect(settings: CaptureSettings, *, shared: bool = False) -> list[Seat]:
    """Open the devices, and give a seat for each person. An absent device's stream has ended.

    A `shared` microphone has a seat for each channel that is named, or else for its first.
    """
    with ExitStack() as on_failure:
        first = Stream()
        on_failure.callback(first.close)
        inputs, names = first.inputs, settings.device
        devices = find_each(inputs, names) if names else [find(inputs, None)]
        pairs = _pair(devices, settings.channels)
        highest = max(settings.channels, default=1)
        streams = start(list(dict.fromkeys(devices)), on_failure, first, highest)
        for stream in streams:
            stream.wait()
        stream_of = dict(zip(dict.fromkeys(devices), streams, strict=True))
        seats = [Seat(stream_of[device], channel) for device, channel in pairs]
        if shared:
            seats = seats or [Seat(stream, 1) for stream in streams]
        else:
            seats = seats or _guess(streams, named=bool(settings.device))
            _check_count(seats, given=bool(pairs))
        on_failure.pop_all()
        return seats


def start(
    devices: Sequence[Input], cleanup: ExitStack, first: Stream | None = None, highest: int = 1
) -> list[Stream]:
    """An opening stream for each device. `first` is one to use up; `cleanup` closes the rest."""
    streams = [first] if first else []
    while len(streams) < len(devices):
        # One at a time, and before any opens: PortAudio holds each ALSA device to list it, and
        # leaves out those that are held.
        streams.append(Stream())
        cleanup.callback(streams[-1].close)
    for device, stream in zip(devices, streams, strict=True):
        stream.open(device if device.is_absent else find(stream.inputs, device.label), highest)
    return streams


def describe(seats: Sequence[Seat]) -> str:
    """The wiring in words: "channels 1, 2 of X; channel 1 of Y"."""
    parts = []
    for stream in dict.fromkeys(seat.stream for seat in seats):
        channels = [str(seat.channel) for seat in seats if seat.stream is stream]
        plural = "s" * (len(channels) > 1)
        parts.append(f"channel{plural} {', '.join(channels)} of {stream.input.label}")
    return "; ".join(parts)


def listen(streams: Sequence[Stream]) -> list[Samples | None]:
    """A moment of each device's sound, which stays in the stream; None if it gives only silence."""
    deadline = reader.now() + _GIVE_UP_SECONDS
    heard: list[Samples | None] = []
    for stream in streams:
        while not layout.has_sound(stream.peek()) and reader.now() < deadline:
            time.sleep(reader.PACKET_SECONDS * 2)
    time.sleep(_LISTEN_SECONDS if streams else 0)
    for stream in streams:
        samples = stream.peek()[-stream.input.rate :: 4]
        heard.append(samples if layout.has_sound(samples) else None)
    return heard


def _pair(devices: Sequence[Input], channels: Sequence[int]) -> list[tuple[Input, int]]:
    """Each person's device and channel; nothing if the channels were not given."""
    if len(devices) > 1 and channels and len(channels) != len(devices):
        raise DeviceError(
            f"There are {len(devices)} devices and {len(channels)} channels. With several devices, "
            "give a device and a channel for each person, as in --device X --device X --device Y "
            f"--channels 1,2,1, {_GUIDE}."
        )
    if not channels and len(set(devices)) < len(devices):
        twice = max(devices, key=devices.count)
        raise DeviceError(f"{twice.label} is given twice. Name each device once, {_GUIDE}.")
    pairs = list(
        zip(devices if len(devices) > 1 else [*devices] * len(channels), channels, strict=False)
    )
    for device, channel in pairs:
        if device.channels and channel > device.channels:
            raise DeviceError(
                f"{device.label} has no channel {channel}: it has {device.channels}. Correct "
                f"--channels, {_GUIDE}.{_WINDOWS_WIDTH}"
            )
        if pairs.count((device, channel)) > 1:
            raise DeviceError(
                f"Channel {channel} of {device.label} is given twice. Give each person their own."
            )
    return pairs


def _guess(streams: Sequence[Stream], *, named: bool) -> list[Seat]:
    """Everyone, when no channels were given."""
    if len(streams) > 1:
        counts = [_among_several(*each) for each in zip(streams, listen(streams), strict=True)]
    else:
        counts = [_alone(streams[0], named)]
    return [
        Seat(stream, channel + 1)
        for stream, count in zip(streams, counts, strict=True)
        for channel in range(count)
    ]


def _among_several(stream: Stream, sound: Samples | None) -> int:
    """A headset that calls itself stereo is one person: its second channel is a copy, or silent."""
    if sound is None:
        return stream.width if stream.input.channels and stream.width > 2 else 1
    count = stream.input.channels or layout.width(sound)
    return 1 if count == 2 and not layout.own_signal(sound)[1] else count


def _alone(stream: Stream, named: bool) -> int:
    device = stream.input
    if named and device.channels:
        return device.channels
    [sound] = listen([stream])
    if sound is None:
        raise DeviceError(
            f"{device.label} is silent, so srr cannot tell how many microphones it has. Say which "
            f"to use, as in --channels 1,2,3,4, {_GUIDE}. If it should not be silent: {PERMISSION}."
        )
    count = device.channels or layout.width(sound)
    # Unasked, the default input is most likely a laptop's own microphones, which are not people.
    doubtful = count == 2 or device.is_built_in or layout.is_one_spot(sound[:, :count])
    if not named and count > 1 and doubtful:
        raise DeviceError(
            f"The default input, {device.label}, may be one microphone with {count} channels. If "
            "everyone shares it, say how many with --people. If each has their own, run "
            "`srr devices --check`, or give --device, one of:" + listing(stream.inputs)
        )
    return count


def _check_count(seats: Sequence[Seat], *, given: bool) -> None:
    if len(seats) < MIN_PEOPLE:
        what = "--channels names one channel" if given else f"{seats[0].stream.input.label} is mono"
        raise DeviceError(
            f"{what}, and roles come from how people take turns. If everyone shares this "
            "microphone, say how many with --people. Otherwise use an interface with several "
            f"inputs, or repeat --device for several USB headsets, {_GUIDE}.{_WINDOWS_WIDTH}"
        )
    if len(seats) > MAX_PEOPLE:
        raise DeviceError(
            f"That makes {len(seats)} channels, and the limit is {MAX_PEOPLE} people. Say which "
            f"are in use, as in --channels 1,2,3,4, {_GUIDE}."
        )
