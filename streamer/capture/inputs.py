"""The machine's inputs, and finding one by name: numbers move whenever something is plugged in."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from srr.errors import DeviceError

_CARD = re.compile(r" \((?:plug)?hw:\d+,\d+\)$")
_PORT = re.compile(r"(?<=\()\d+- ")
_TWIN = re.compile(r"#\d+\s*$")
_ALIASES = {"default", "sysdefault", "pulse", "pipewire", "jack", "oss"}
_EFFECTS = {"lavrate", "samplerate", "speexrate", "speex", "upmix", "vdownmix", "a52"}
_BUILT_IN = re.compile(r"array|built-in|internal|dmic|macbook|imac|webcam|camera", re.IGNORECASE)
_USUAL_RATE = 48_000
_ANY_WIDTH = 32
"""ALSA's virtual devices claim 32 channels or more, whatever is behind them."""
_WIDTH = "max_input_channels"

type _Device = Mapping[str, Any]


@dataclass(frozen=True, slots=True, kw_only=True)
class Input:
    """A capture device, as one run of PortAudio saw it."""

    index: int | None
    name: str
    label: str
    """The name, followed by #1, #2… where several devices share it."""
    channels: int | None
    """None for a virtual device, which takes any number."""
    rate: int
    is_default: bool

    @property
    def is_absent(self) -> bool:
        """Whether it only stands for a name that was asked for."""
        return self.index is None

    @property
    def is_alias(self) -> bool:
        """Whether it stands for whichever device the system has chosen."""
        return self.name in _ALIASES

    @property
    def is_built_in(self) -> bool:
        """Whether its name says that it is a computer's or a camera's own microphone."""
        return bool(_BUILT_IN.search(self.name))


def from_portaudio(devices: Sequence[_Device], hosts: Sequence[Mapping[str, Any]]) -> list[Input]:
    """The inputs in PortAudio's lists, each once.

    Windows lists a device under four host APIs. WASAPI is the one that gives its whole name and
    rate, and shares it with other programs.
    """
    names = [host["name"] for host in hosts]
    direct = [d for d in devices if names[d["hostapi"]] == "Windows WDM-KS"]
    repeats = {"MME", "Windows DirectSound", "Windows WDM-KS"} if "Windows WASAPI" in names else ()
    devices = [
        device
        for device in devices
        if device[_WIDTH]
        and names[device["hostapi"]] not in repeats
        and device["name"] not in _EFFECTS
        and not device["name"].endswith("[Loopback]")
    ]
    listed = {device["index"] for device in devices}
    defaults = [h["default_input_device"] for h in hosts if h["default_input_device"] in listed]
    total, seen = Counter(device["name"] for device in devices), Counter[str]()
    inputs = []
    for device in devices:
        is_default = device["index"] in defaults[:1]
        device = _widest(device, devices, direct)
        name, width = device["name"], device[_WIDTH]
        virtual = names[device["hostapi"]] == "ALSA" and width >= _ANY_WIDTH
        virtual = virtual and not _CARD.search(name)
        seen[name] += 1
        inputs.append(
            Input(
                index=device["index"],
                name=name,
                label=f"{name} #{seen[name]}" if total[name] > 1 else name,
                channels=None if virtual else width,
                # A virtual device also claims 44.1 kHz, though sound servers mostly run at 48.
                rate=_USUAL_RATE if virtual else round(device["default_samplerate"]),
                is_default=is_default,
            )
        )
    return inputs


def _widest(device: _Device, listed: Sequence[_Device], direct: Sequence[_Device]) -> _Device:
    """The device, or its entry under WDM-KS where that has more channels.

    WASAPI gives the width that is set in the Sound control panel, and WDM-KS the hardware's.
    """
    same = [each for each in (*listed, *direct) if model(each["name"]) == model(device["name"])]
    if len(same) == 2 and same[1] in direct and same[1][_WIDTH] > device[_WIDTH]:
        return {**same[1], "name": device["name"]}
    return device


def model(name: str) -> str:
    """A name without the number that Linux or Windows gives to the socket that it is in."""
    return _PORT.sub("", _CARD.sub("", name))


def require_any(inputs: Sequence[Input]) -> Sequence[Input]:
    if not inputs:
        raise DeviceError(
            "No audio input was found. Plug the microphones in and close any program that holds "
            "them, or try `srr demo`, which needs none."
        )
    return inputs


def find(inputs: Sequence[Input], typed: str | None) -> Input:
    """The input with this name, or part of a name, in any letter case; None is the default."""
    require_any(inputs)
    if typed is None:
        if default := next((each for each in inputs if each.is_default), None):
            return default
        raise DeviceError(f"There is no default input. Give --device, one of:{listing(inputs)}")
    found = _matching(inputs, typed)
    if len(found) > 1:
        raise DeviceError(f"Several inputs match {typed!r}. Give one in full:{listing(found)}")
    if not found:
        raise not_found(inputs, typed)
    return found[0]


def find_each(inputs: Sequence[Input], names: Sequence[str]) -> list[Input]:
    """The input for each name. So long as one is there, another may be absent for now."""
    labels = [each.label for each in inputs]
    unclaimed = [each for each in inputs if each.label not in names]

    def is_absent(name: str) -> bool:
        # Twins of one name are numbered afresh when one goes, so nobody knows whose it was.
        if name in labels or _TWIN.search(name):
            return False
        # A name with its socket's number is not found in a twin that someone else wears.
        return not _matching(inputs if model(name) == name else unclaimed, name)

    if all(map(is_absent, names)):
        raise not_found(require_any(inputs), names[0])
    return [_absent(name) if is_absent(name) else find(inputs, name) for name in names]


def not_found(inputs: Sequence[Input], typed: str) -> DeviceError:
    return DeviceError(
        f"No input is called {typed!r}. Plug it in and close any program that holds it, or choose "
        f"from:{listing(inputs)}"
    )


def _absent(name: str) -> Input:
    return Input(
        index=None, name=name, label=name, channels=None, rate=_USUAL_RATE, is_default=False
    )


def _matching(inputs: Sequence[Input], typed: str) -> list[Input]:
    """The inputs that fit what was typed most closely."""
    text = " ".join(typed.casefold().split())
    labels = [(" ".join(each.label.casefold().split()), each) for each in inputs]
    for found in (
        [each for label, each in labels if label == text],
        [each for label, each in labels if text in label],
        [each for label, each in labels if model(label) == model(text)],
        [each for label, each in labels if all(word in label for word in text.split())],
    ):
        if found:
            return found
    return []


def returned(lost: Input, before: Sequence[Input], inputs: Sequence[Input]) -> list[Input]:
    """The inputs that could be a lost device plugged in again, its old name first.

    One that was there beside it under another name is a different device.
    """
    others = {each.name for each in before} - {lost.name}
    if lost.is_absent:
        return _matching([each for each in inputs if each.name not in others], lost.name)
    if lost.label != lost.name:
        twins = [sum(each.name == lost.name for each in seen) for seen in (before, inputs)]
        if twins[1] < twins[0]:
            return []
    found = [
        each
        for each in inputs
        if model(each.name) == model(lost.name)
        and each.name not in others
        and each.channels == lost.channels
    ]
    return sorted(found, key=lambda each: each.label != lost.label)


def listing(inputs: Iterable[Input]) -> str:
    return "".join(f"\n  {each.label}" for each in inputs)
