import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from srr.errors import SettingsError
from streamer.settings import Settings, load_settings
from tests.support.needs import ROOT

CLEAN = "hop: 10\nnames: [Ana, Zoë]\nkeep_audio: true\nserver:\n  port: 9000\n"


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        path = tmp_path / "room.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings(path, **options)

    return load


@pytest.mark.parametrize("path", sorted((ROOT / "config").glob("*.yaml")), ids=lambda p: p.name)
def test_each_example_loads_and_sets_something(path):
    assert load_settings(path) != Settings()


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        "# Room 4\n---\n" + CLEAN,
        CLEAN.replace("[Ana, Zoë]", "Ana, Zoë"),
        CLEAN.replace("[Ana, Zoë]", "Ana; Zoë;"),
        CLEAN.replace("[Ana, Zoë]", "[Ana; Zoë]"),
        CLEAN.replace("[Ana, Zoë]", "\n- Ana\n- 'Zoë'"),
        CLEAN.replace("keep_audio: true", "Keep audio: YES").replace("port", "PORT"),
        CLEAN.replace("keep_audio", "keep-audio").replace("10", '"10.0"'),
        CLEAN + "chair:\npage:\n",
    ],
)
def test_a_file_as_people_save_it_means_the_same(load, typed):
    loaded = load(typed)
    assert loaded == load(CLEAN)
    assert (loaded.hop, loaded.names, loaded.server.port) == (10, ["Ana", "Zoë"], 9000)


def test_names_stay_text(load):
    assert load("names: [No, 007, 1:30, 'null']").names == ["No", "007", "1:30", "null"]


@pytest.mark.parametrize(
    ("typed", "quoted"),
    [
        ("capture:\n  device: Headset #2", "capture:\n  device: 'Headset #2'"),
        ("capture:\n  device:\n  - Set #1\n  - Set #2", "capture: {device: ['Set #1', 'Set #2']}"),
        ("capture:\n  device: [Set #1, Set #2]", "capture: {device: ['Set #1', 'Set #2']}"),
        ("title: Sprint #4 review  # every week", "title: 'Sprint #4 review'"),
        ("title: Sprint # 4\r\nhop: 5", "title: 'Sprint # 4'\nhop: 5"),
        ("title: Plans for #Q3 #draft", "title: 'Plans for #Q3'"),
        ("title: #4 retro # weekly\nhop: 5", "title: '#4 retro'\nhop: 5"),
        ("names: Seat #1, Seat #2\nchair: Seat #2", "names: 'Seat #1, Seat #2'\nchair: 'Seat #2'"),
    ],
)
def test_a_number_sign_in_text_needs_no_quotes(load, typed, quoted):
    assert load(typed) == load(quoted)
    assert "#" in repr(load(typed))


@pytest.mark.parametrize(
    ("line", "comment"),
    [
        ("title: Sprint", "  # every week"),
        ("title: Sprint", " # 4 of them so far"),
        ("title: Sprint", " #weekly"),
        ("title: Sprint", "  #4"),
        ("title: Sprint\n", "  #4"),
        ("title: 'Sprint'", " #4"),
        ("names: [Ana, Ben]", " #2 people"),
        ("hop: 10", " #20 is usual"),
        ("hop:", " #20"),
        ("page:", " #2"),
        ("lobby: yes", " #1 reason"),
        ("capture:\n  channels: 1, 2", " #3, and 4, are broken"),
        ("capture:\n  channels:\n  - 1\n  - 2", " #3 is broken"),
    ],
)
def test_a_comment_stays_a_comment(load, line, comment):
    assert load(f"{line}{comment}\nwindow: 30") == load(f"{line}\nwindow: 30")


def test_an_option_overrides_the_file_and_leaves_the_rest(load):
    loaded = load(CLEAN, hop=5, names="Li,Sam", window=None, server={"host": "::1", "port": None})
    assert (loaded.hop, loaded.window, loaded.names) == (5, 60, ["Li", "Sam"])
    assert (loaded.server.host, loaded.server.port) == ("::1", 9000)


def test_a_model_file_is_found_beside_the_settings(load, tmp_path):
    (tmp_path / "ours.npz").touch()
    assert load("model: ours.npz").model == str(tmp_path / "ours.npz")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (
            "hop: 5\nwindw: 30",
            "line 2: there is no setting called 'windw' here. Did you mean window?",
        ),
        ("port: 80", "Indent it under `server:`"),
        ("hop: soon", "line 1: hop must be a number from 1 to 600, not 'soon'"),
        ("hop: .nan", "hop must be a number"),
        ("hop: 2,5", "not '2,5'"),
        ("server:\n  port: 70000", "line 2: port must be a whole number from 0 to 65535"),
        ("lobby: maybe", "lobby must be yes or no"),
        ("hop: 5\nHop: 6", "hop is set twice"),
        ("hop: 90", "choose a hop no longer than the window"),
        ("names: {a: b}", "names must be a list"),
        ("Our room\nhop: 5", "put # before other text"),
        ("hop = 5", "`name: value`"),
        ("names: [Zoë]".encode("cp1252"), "Save it as UTF-8"),
        ("names: " + "[" * 5000, "nests over"),
        ("a: &a [x]\nb: [*a, *a]", "alias"),
        ("#" * 100_000, "over 64 KiB"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_mistake_is_named_with_the_file(load, typed, words):
    with pytest.raises(SettingsError) as error:
        load(typed)
    assert "room.yaml" in str(error.value)
    assert words in str(error.value)


def test_a_bad_option_is_named():
    with pytest.raises(SettingsError, match="--hop: hop must be a number from 1 to 600"):
        load_settings(hop=0)


PIECES = [*Settings.__struct_fields__, ": ", "\n", "  ", "- ", "[", "]", "{", "}", ",", "5", "? "]


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join) | st.binary())
def test_any_file_gives_settings_or_a_settings_error(load, typed):
    with contextlib.suppress(SettingsError):
        assert isinstance(load(typed), Settings)
