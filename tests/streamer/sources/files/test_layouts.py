"""Folders, zips and lists, as recorders and people lay them out."""

import struct
import tempfile
import zipfile
from contextlib import closing, suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srr.errors import InputError
from streamer.settings import load_settings
from streamer.sources.files import listing
from streamer.sources.media import archive
from streamer.sources.opening import open_source
from tests.support.recordings import likeness, opened, played, save, save_tracks, voices, zipped

SAID = voices(12, 6)
# For each file: the column of SAID that it holds, or None for a file that is no audio.
OTHER = 11
MIX = "the sum of the people"
LAYOUTS = {
    "zoom": (
        ["Jane", "MaxMixon", "李伟"],
        {
            "Audio Record/audioJane11234567890.m4a": 0,
            "Audio Record/audioMaxMixon31234567890.m4a": 1,
            "Audio Record/audio李伟21234567890.m4a": 2,
            "audio1234567890.m4a": OTHER,
            "video1234567890.mp4": OTHER,
            "recording.conf": None,
            "chat.txt": None,
        },
    ),
    "older zoom": (
        ["Jane Doe", "Bob"],
        {
            "Audio Record/audio_only_1_Jane Doe.m4a": 0,
            "Audio Record/audio_only_2_Bob.m4a": 1,
            "audio_only.m4a": OTHER,
            "zoom_0.mp4": OTHER,
            "playback.m3u": None,
        },
    ),
    "zoom, flattened": (
        ["Ana", "Ben"],
        {"audioAna21234567890.m4a": 0, "audioBen11234567890.m4a": 1, "audio1234567890.m4a": OTHER},
    ),
    "riverside": (
        ["ana", "ben_lee", "cy"],
        {
            "riverside_ana_raw-audio_show_0001.wav": 0,
            "riverside_ana_compressed-audio_show_0004.mp3": 0,
            "riverside_ana_raw-video-cfr_show_0005.mp4": 0,
            "riverside_ben_lee_raw-audio_show_0002.wav": 1,
            "riverside_cy_raw-synced-video-cfr_show_0003.mp4": 2,
            "riverside_screenshare_raw-video-cfr_show_0006.mp4": OTHER,
        },
    ),
    "craig": (
        ["zed", "Max", "amy_b"],
        {
            "1-zed_1234.flac": 0,
            "2-Max_0.flac": 1,
            "10-amy_b_0.flac": 2,
            "info.txt": None,
            "raw.dat": None,
        },
    ),
    "craig, with digits in names": (
        ["ana", "123ben", "sam_1990", "sam_2001"],
        {"1-ana.flac": 0, "2-123ben.flac": 1, "3-sam_1990.flac": 2, "4-sam_2001.flac": 3},
    ),
    "zoom, with study codes": (
        ["7", "P01", "P02"],
        {
            "Audio Record/audio731992213112.m4a": 0,
            "Audio Record/audioP0111992213112.m4a": 1,
            "Audio Record/audioP0221992213112.m4a": 2,
            "audio1992213112.m4a": OTHER,
        },
    ),
    "callers whose names look like mixes": (
        ["dj_mix", "MeetingRoom", "merged_mike"],
        {
            "2-dj_mix.flac": 0,
            "audioMeetingRoom41234567890.m4a": 1,
            "riverside_merged_mike_raw-audio_show_0001.wav": 2,
            "04-rough mix.wav": MIX,
        },
    ),
    "ami": (
        ["Headset-0", "Headset-1"],
        {
            "audio/ES2004a.Headset-0.wav": 0,
            "audio/ES2004a.Headset-1.wav": 1,
            "audio/ES2004a.Mix-Headset.wav": OTHER,
            "audio/ES2004a.Mix-Lapel.wav": OTHER,
            "audio/ES2004a.Lapel-0.wav": OTHER,
            "audio/ES2004a.Array1-01.wav": OTHER,
            "video/ES2004a.Closeup1.avi": OTHER,
            "video/ES2004a.Closeup2.avi": OTHER,
        },
    ),
    "people whose names look like mixes": (
        ["Allison", "Max", "Mixon", "Scrum Master", "Tom Mix", "Zoë"],
        {
            "Allison.wav": 0,
            "Max.WAV": 1,
            "Mixon.flac": 2,
            "Scrum Master.wav": 3,
            "Tom Mix.wav": 4,
            "Zoe\u0308.wav": 5,
            "Final Mix.wav": MIX,
            "mix-down.mp3": MIX,
            "camera.mp4": MIX,
            "Max.mp3": 1,
            "old/Max.wav": OTHER,
            "._Max.wav": None,
            ".DS_Store": None,
            "__MACOSX/Max.wav": None,
        },
    ),
    "natural order": (
        [f"mic_{n}" for n in range(1, 12)],
        {f"mic_{n + 1}.wav": n for n in range(11)},
    ),
    "a common title": (
        ["Ana", "Ben"],
        {"Product mix_Ana_v2.wav": 0, "Product mix_Ben_v2.wav": 1, "all.wav": MIX},
    ),
    "a folder each": (
        ["Ana", "Ben"],
        {"Ana/audio.wav": 0, "Ana/audio.mp3": 0, "Ben/audio.wav": 1},
    ),
    "a video each": (["Ana", "Ben"], {"Ana.mp4": 0, "Ben.mp4": 1}),
}


def lay_out(folder, files, people=2):
    for name, column in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if column is None:
            path.write_text("not audio")
        else:
            sound = SAID[:, :people].mean(axis=1) if column == MIX else SAID[:, column]
            save(path, sound, **{"video": True} if name[-3:] in ("mp4", "avi") else {})
    return folder


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_folder_its_zip_and_its_list_give_the_people_alone(tmp_path, layout):
    names, files = LAYOUTS[layout]
    folder = lay_out(tmp_path / "Monday", files, len(names))
    forms = [[folder], [zipped(folder, tmp_path / "Monday.zip")]]
    if not any(name.startswith("old/") for name in files):  # a folder that is typed counts
        forms.append(sorted(folder.iterdir(), reverse=True))
    for form in forms:
        with opened(*form) as source:
            heard, notices = played(source)
        assert [(p.id, p.name) for p in source.speakers] == list(
            zip("ABCDEFGHIJK", names, strict=False)
        )
        assert likeness(heard, SAID[:, : len(names)]).min() > 0.9
        assert bool(notices) == any(track.left_out for track in source.plan.tracks)
        assert source.title == ("ES2004a" if layout == "ami" else "Monday")


def test_the_plan_names_what_was_left_out_and_the_notice_only_counts_it(tmp_path):
    files = {"a.wav": 0, "b.wav": 1, "b.mp3": 1, "mix.wav": MIX, "old/c.wav": 2, "notes.txt": None}
    with opened(lay_out(tmp_path, files)) as source:
        (notice,) = played(source)[1]
    assert [line.rstrip() for line in source.plan.lines()] == [
        "a  a.wav",
        "b  b.wav",
        "Left out, a copy: b.mp3",
        "Left out, a mix of the others: mix.wav",
        "Left out, outside the tracks' folder: c.wav",
    ]
    assert notice.message == (
        "Left out: 1 track (a copy), 1 track (a mix of the others), "
        "1 track (outside the tracks' folder)."
    )


def test_names_and_offsets_follow_files_typed_in_an_order_of_their_own(tmp_path):
    lay_out(tmp_path, {"p1.wav": 0, "p2.wav": 1, "p10.wav": 2})

    def starts(*typed):
        with opened(*(tmp_path / f"{x}.wav" for x in typed), offsets="0,1,2") as source:
            first = np.isnan(played(source)[0]).argmin(axis=0) / 16000
        return {p.id + p.name: start for p, start in zip(source.speakers, first, strict=True)}

    assert starts("p2", "p10", "p1") == {"Bp2": 0, "Cp10": 1, "Ap1": 2}
    assert starts("p1", "p10", "p2") == {"Ap1": 0, "Bp2": 1, "Cp10": 2}  # from *.wav


@pytest.mark.parametrize(
    "typed", [("a/zed.wav", "b/ana.wav"), ("Sam.wav", "guest.wav"), ("Jo B.wav", "Jo.wav")]
)
def test_names_follow_typed_files_that_happen_to_be_in_a_shells_order(tmp_path, typed):
    lay_out(tmp_path, {name: column for column, name in enumerate(typed)})
    with opened(*(tmp_path / name for name in typed), names="First,Second") as source:
        assert likeness(played(source)[0], SAID[:, :2]).min() > 0.99


def test_channels_count_files_as_typed_and_a_folders_by_name(tmp_path):
    lay_out(tmp_path, {"Zed.wav": 0, "ana.wav": 1, "Ben.wav": 2})
    typed = [tmp_path / f"{name}.wav" for name in ("Zed", "ana", "Ben")]
    for paths, names in (typed, ["Zed", "ana"]), ([tmp_path], ["ana", "Ben"]):
        with opened(*paths, channels="1,2") as source:
            assert [person.name for person in source.speakers] == names


def test_a_rooms_wiring_applies_to_its_recorder_but_not_again_to_kept_audio(tmp_path):
    room = load_settings(capture={"device": "desk", "channels": "3,1,2"})
    (tmp_path / "events.jsonl").touch()
    for name, order in ("take1.wav", [2, 0, 1]), ("audio.wav", [0, 1, 2]):
        with closing(open_source([str(save(tmp_path / name, SAID[:, :3]))], room)) as source:
            assert likeness(played(source)[0], SAID[:, order]).min() > 0.99


def test_a_multichannel_file_among_strays_is_the_meeting(tmp_path):
    lay_out(tmp_path, {"mix.wav": MIX, "camera.mp4": MIX, "notes.txt": None}, people=4)
    save(tmp_path / "take1.wav", SAID[:, :4])
    with opened(tmp_path) as source:
        assert likeness(played(source)[0], SAID[:, :4]).min() > 0.99


def test_a_videos_tracks_are_people_named_by_their_titles(tmp_path):
    titles = ["Mix", "Ana", "Ben"]
    path = save_tracks(
        tmp_path / "a.mkv", [SAID[:, :2].mean(axis=1), *SAID.T[:2]], video=True, titles=titles
    )
    with opened(path) as source:
        assert [person.name for person in source.speakers] == ["Ana", "Ben"]
        assert likeness(played(source)[0], SAID[:, :2]).min() > 0.9


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": None}, "holds no audio"),
        ({"Ana.wav": 0, "Ben.wav": 1, "Cy.wav": None}, r"Cy\.wav is not audio"),
        ({f"{day}/{x}.wav": 0 for day in ("mon", "tue") for x in "ab"}, "mon, tue.*--each"),
        ({f"ES2002{m}.Headset-{n}.wav": n for m in "ab" for n in (0, 1)}, "ES2002a, ES2002b"),
        ({f"{n}.wav": None for n in range(70)}, "70 recordings, and the limit is 64"),
    ],
)
def test_a_folder_that_is_not_one_meeting_is_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        opened(lay_out(tmp_path / "given", files))


@pytest.mark.parametrize("width", [1, 4])
def test_a_multichannel_file_beside_another_is_not_a_person(tmp_path, width):
    other = save(tmp_path / "b.wav", SAID[:, 4 : 4 + width])
    with pytest.raises(InputError, match=r"a\.wav has a whole meeting's channels.*--each"):
        opened(save(tmp_path / "a.wav", SAID[:, :4]), other)


def test_a_multichannel_file_beside_its_own_tracks_is_left_out(tmp_path):
    save(lay_out(tmp_path, {"1.wav": 0, "2.wav": 1, "3.wav": 2}) / "poly.wav", SAID[:, :3])
    with opened(tmp_path) as source:
        assert [person.name for person in source.speakers] == ["1", "2", "3"]


def test_a_huge_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "MAX_ENTRIES", 5)
    with pytest.raises(InputError, match="over 5 files"):
        opened(lay_out(tmp_path, {f"{n}.txt": None for n in range(6)}))


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "deep/scratch").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_a_zip_is_unpacked_only_into_a_temporary_folder_that_goes_again(tmp_path, scratch):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as file:
        for column, name in enumerate(["../../Ana.wav", "..\\..\\Ben.wav"]):
            file.writestr(name, save(tmp_path / "x.wav", SAID[:, column]).read_bytes())
    with opened(tmp_path / "a.zip") as source:
        assert [person.name for person in source.speakers] == ["Ana", "Ben"]
        assert not source.tracks
        written = [path for path in tmp_path.rglob("*") if path.is_file()]
        assert {p.name for p in written if not p.is_relative_to(scratch)} == {"a.zip", "x.wav"}
    assert not any(scratch.iterdir())


def test_names_in_a_zip_from_macos_keep_their_accents(tmp_path):
    path = zipped(lay_out(tmp_path / "a", {"Ana.wav": 0, "Zo##.wav": 1}), tmp_path / "a.zip")
    path.write_bytes(path.read_bytes().replace(b"Zo##", "Zoë".encode()))  # with no UTF-8 flag
    with opened(path) as source:
        assert source.speakers[1].name == "Zoë"


@pytest.mark.parametrize(
    ("at", "patch", "message"),
    [
        (24, struct.pack("<I", 3 * archive.GIB), r"would unpack to 3\.0 GiB"),
        (24, struct.pack("<I", 1000), "damaged"),
        (8, b"\1", "password"),
        (0, b"XX", "damaged or cut off"),
    ],
)
def test_a_bad_zip_is_refused_and_leaves_nothing(tmp_path, scratch, at, patch, message):
    path = zipped(lay_out(tmp_path / "a", {"Ana.wav": 0, "Ben.wav": 1}), tmp_path / "a.zip")
    content = bytearray(path.read_bytes())
    at += content.rindex(b"PK\1\2")  # the last member's entry in the directory
    content[at : at + len(patch)] = patch
    path.write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.zip.*{message}"):
        opened(path)
    assert not any(scratch.iterdir())


@pytest.fixture(scope="module")
def small_zip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    return zipped(lay_out(folder / "a", {"Ana.wav": 0, "Ben.wav": 1}), folder / "a.zip")


@given(edits=st.lists(st.tuples(st.integers(-130, 60), st.integers(0, 255)), max_size=4))
def test_a_mangled_zip_gives_the_right_sound_or_is_refused(small_zip, edits):
    content = bytearray(small_zip.read_bytes())
    for at, value in edits:
        content[at] = value
    (mangled := small_zip.with_stem("mangled")).write_bytes(content)
    with suppress(InputError), opened(mangled) as source:
        assert likeness(played(source)[0], SAID[:, :2]).min() > 0.99
