import pytest

from srr.errors import DeviceError
from streamer.capture.inputs import find, find_each, from_portaudio, returned
from streamer.capture.monitor import worth_hearing


def machine(**hosts):
    """Inputs from PortAudio's lists. Each host has (name, channels) pairs, its default first."""
    devices, apis = [], []
    for host, listed in hosts.items():
        apis.append({"name": host.replace("_", " "), "default_input_device": len(devices)})
        for name, channels in listed:
            devices.append(
                {"name": name, "index": len(devices), "hostapi": len(apis) - 1}
                | {"max_input_channels": channels, "default_samplerate": 44_100.0}
            )
    return from_portaudio(devices, apis)


def labels(inputs):
    return [each.label for each in inputs]


LINUX = machine(
    ALSA=[
        ("default", 32),
        ("HDA Intel PCH: HDMI 0 (hw:0,3)", 0),
        ("sof-hda-dsp: DMIC (hw:0,6)", 4),
        ("X32: USB Audio (hw:1,0)", 32),
        ("Headset: USB Audio (hw:2,0)", 1),
        ("Headset: USB Audio (hw:3,0)", 1),
        ("sysdefault", 128),
        ("speexrate", 128),
    ]
)
MAC = machine(Core_Audio=[("MacBook Pro Microphone", 1), ("Headset", 1), ("Headset", 1)])


def test_windows_lists_each_device_once_under_its_whole_name():
    name = "Microphone (2- USB Audio Device Pro)"
    inputs = machine(
        MME=[("Microsoft Sound Mapper - Input", 2), (name[:31], 2)],
        Windows_DirectSound=[("Primary Sound Capture Driver", 2), (name, 2)],
        Windows_WASAPI=[(name, 1), ("Speakers [Loopback]", 2)],
        **{"Windows WDM-KS": [("Microphone (USB Audio Device Pro)", 1)]},
    )
    assert labels(inputs) == [name]
    assert find(inputs, None) == find(inputs, "usb") == inputs[0]
    assert find(inputs, name.replace("2-", "3-")) == inputs[0]
    assert inputs[0].channels == 1


def test_an_interface_that_windows_has_set_to_mono_has_all_its_channels():
    def listed(*wasapi):
        direct = {"Windows WDM-KS": [("Line (Desk)", 4)]}
        inputs = machine(Windows_WASAPI=[(name, 1) for name in wasapi], **direct)
        return [(each.label, each.channels) for each in inputs]

    assert listed("Line (2- Desk)") == [("Line (2- Desk)", 4)]
    assert listed("Line (Desk)", "Line (2- Desk)") == [("Line (Desk)", 1), ("Line (2- Desk)", 1)]


def test_one_of_several_may_be_absent_but_never_takes_anothers_twin():
    names = [f"Headset: USB Audio (hw:{socket},0)" for socket in (2, 3, 4)]
    found = find_each(LINUX, [*names, "x32", "zoom"])
    assert [each.index for each in found] == [4, 5, None, 3, None]
    back = machine(ALSA=[(name.replace("hw:4", "hw:7"), 1) for name in names])
    assert labels(returned(found[2], LINUX, back)) == ["Headset: USB Audio (hw:7,0)"]
    assert not returned(found[2], LINUX, LINUX)
    with pytest.raises(DeviceError, match="No input is called 'Headset #3'"):
        find_each(MAC, ["Headset #1", "Headset #2", "Headset #3"])


def test_only_virtual_devices_have_no_width():
    assert [each.channels for each in LINUX] == [None, 4, 32, 1, 1, None]


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("default", "default"),
        (" x32 ", "X32: USB Audio (hw:1,0)"),
        ("HW:3", "Headset: USB Audio (hw:3,0)"),
        ("headset hw:2", "Headset: USB Audio (hw:2,0)"),
        ("X32: USB Audio (hw:5,0)", "X32: USB Audio (hw:1,0)"),
    ],
)
def test_a_device_is_found_as_people_type_it_and_after_its_number_moves(typed, label):
    assert find(LINUX, typed).label == label


def test_an_ambiguous_name_lists_only_the_candidates():
    with pytest.raises(DeviceError) as error:
        find(MAC, "headset")
    assert str(error.value).splitlines()[1:] == ["  Headset #1", "  Headset #2"]
    assert find(MAC, "Headset #2").index == 2


def test_an_unknown_name_lists_every_input():
    with pytest.raises(DeviceError, match=r"(?s)No input is called 'zoom'.*MacBook.*#2"):
        find(MAC, "zoom")
    with pytest.raises(DeviceError, match="No audio input was found"):
        find([], "zoom")


def test_a_lost_device_returns_under_a_new_number_but_never_as_its_neighbour():
    lost = find(LINUX, "hw:2")
    gone = [each for each in LINUX if each != lost]
    assert returned(lost, LINUX, gone) == []
    back = machine(ALSA=[("Headset: USB Audio (hw:3,0)", 1), ("Headset: USB Audio (hw:4,0)", 1)])
    assert labels(returned(lost, LINUX, back)) == ["Headset: USB Audio (hw:4,0)"]


def test_twins_are_candidates_only_once_all_are_there_again():
    lost = find(MAC, "#2")
    assert returned(lost, MAC, machine(Core_Audio=[("Headset", 1)])) == []
    assert labels(returned(lost, MAC, MAC)) == ["Headset #2", "Headset #1"]


def test_the_check_listens_to_what_people_could_be_wearing():
    assert [each.index for each in worth_hearing(LINUX)] == [3, 4, 5]
    assert labels(worth_hearing(MAC[:1])) == ["MacBook Pro Microphone"]
    assert labels(worth_hearing([LINUX[0], LINUX[-1]])) == ["default"]
