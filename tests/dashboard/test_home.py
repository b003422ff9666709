"""The home page of `srr room`, driven in Chromium with nothing but the page."""

import io
import re
import shutil
import zipfile

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from tests.dashboard.reports import rows
from tests.support.browser import PHONE, overflow, violations, visit
from tests.support.outputs import changing_meeting
from tests.support.recordings import RATE, in_turn
from tests.support.serving import recorded, room
from tests.support.virtual_room import virtual_room  # noqa: F401


@pytest.fixture
def meetings(tmp_path):
    """Where the room keeps its meetings."""
    return tmp_path / "srr-meetings"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    """The new tab that a link opens."""
    with page.context.expect_page() as opened:
        page.get_by_role("link", name=name).first.click()
    return opened.value


def hold_meeting(page, title):
    page.get_by_label("Title", exact=True).fill(title)
    press(page, "Open the meeting")
    press(page, "Start the meeting")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    press(page, "End")
    press(page, "End the meeting")
    page.get_by_role("link", name="Home").click()


def test_two_meetings_in_a_row_with_a_sound_check(browser, virtual_room, meetings):  # noqa: F811
    virtual_room.plug("desk", channels=2, rate=RATE)
    hiss = np.random.default_rng(0).normal(0, 1e-4, (6 * RATE, 2))
    on_the_right = np.tile(hiss + in_turn(1, 6) * [0, 1], (20, 1))
    with room() as served, visit(browser, served.url) as page:
        page.get_by_label("Headsets").check()
        page.get_by_label("Name of person 1").fill("Ana")
        page.get_by_label("Name of person 2").fill("<b>Ben</b>")
        virtual_room.play("desk", on_the_right, RATE)
        press(page, "Check person 1")
        expect(page.locator(".verdict").first).to_have_text("Heard clearly.")
        expect(page.get_by_label("Microphone of person 1")).to_have_value("desk, channel 2")
        press(page, "Open the meeting")
        expect(page.locator(".new-meeting [role=alert]")).to_contain_text("no microphone yet")
        page.get_by_label("Microphone of person 2").select_option("desk, channel 1")
        hold_meeting(page, "Monday")

        expect(page.get_by_label("Name of person 2")).to_have_value("<b>Ben</b>")
        expect(page.get_by_label("Microphone of person 1")).to_have_value("desk, channel 2")
        page.get_by_label("Estimate roles").uncheck()
        hold_meeting(page, "Tuesday")
        expect(page.locator(".meetings .name")).to_have_text(["Tuesday", "Monday"])
    [monday, *_], [tuesday, *_] = (recorded(*meetings.glob(f"*{x}")) for x in ("Monday", "Tuesday"))
    assert [person["name"] for person in tuesday["participants"]] == ["Ana", "<b>Ben</b>"]
    assert monday["model"] and not tuesday["model"]


def test_a_folder_is_uploaded_analysed_and_deleted(browser, real_minute, meetings, tmp_path):
    samples = soundfile.read(real_minute, dtype="int16")[0]
    (tmp_path / "Kick-off #1").mkdir()
    for i, name in enumerate(["Ana", "Ben", "Cy", "Zoë"]):
        soundfile.write(tmp_path / f"Kick-off #1/{name}.flac", samples[:, i], RATE)
    (tmp_path / "notes.wav").write_text("not audio")
    with room() as served, visit(browser, served.url) as page:
        page.locator("[type=file]").first.set_input_files(tmp_path / "notes.wav")
        expect(page.locator(".upload [role=alert]")).to_contain_text("notes.wav")
        page.locator("[webkitdirectory]").set_input_files(tmp_path / "Kick-off #1")
        expect(page.get_by_label("Name of speaker 4")).to_have_value("Zoë")
        page.get_by_label("Name of speaker 2").fill("Benedikt")
        page.get_by_label("Leave out speaker 3").check()
        page.get_by_label("so that the report can play it").check()
        press(page, "Analyse 1 min")
        report = follow(page, "Open the report")
        talk = rows(report, "Talk")
        assert [row[0] for row in talk] == ["Ana", "Benedikt", "Cy", "Zoë"]
        assert talk[2][1] == "Left out"
        assert int(talk[1][1].rstrip("%")) == pytest.approx(36, abs=3)
        expect(report.get_by_role("button", name="Play").first).to_be_visible()

        press(page, "Delete: Kick-off #1")
        press(page, "Cancel")
        assert len(list(meetings.glob("*/mix.wav"))) == 1
        press(page, "Delete: Kick-off #1")
        press(page, "Delete")
        expect(page.locator(".past")).to_contain_text("There are no meetings yet")
    assert list(meetings.iterdir()) == []


def test_past_meetings_are_found_renamed_compared_and_downloaded(browser, meetings):
    changing_meeting(meetings / "00")
    for number in range(1, 25):
        shutil.copytree(meetings / "00", meetings / f"{number:02}")
    newest = changing_meeting(meetings / "batch/new #1")
    with room() as served, visit(browser, served.url, viewport=PHONE) as page:
        listed = page.locator(".meetings > li")
        expect(listed).to_have_count(20)
        listed.first.get_by_role("button", name="Rename people").click()
        page.get_by_label("Ana", exact=True).fill("Zoë")
        page.get_by_label("Chi", exact=True).fill("ben")
        expect(page.get_by_role("dialog")).to_contain_text("This merges Ben and Chi")
        press(page, "Merge and save")
        expect(listed.first).to_contain_text("1 min 40 s · Zoë and Ben")
        listed.nth(0).get_by_role("checkbox").check()
        listed.nth(1).get_by_role("checkbox").check()
        comparison = follow(page, "Compare 2 meetings")
        assert [row[2] for row in rows(comparison, "The group")] == ["3", "2"]
        assert overflow(page) <= 0

        press(page, "Show more")
        expect(listed).to_have_count(26)
        page.get_by_label("Search").fill("ZOË")
        expect(listed).to_have_count(1)
        assert violations(page) == []
        (newest / "settings.yaml").write_text("a token")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        assert download.value.suggested_filename == "new #1.zip"
        archive = zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes()))
    names = ("events.jsonl", "roles.csv", "turns.csv", "speech.rttm", "report.html")
    content = {name: archive.read(name) for name in archive.namelist()}
    assert content == {f"new #1/{name}": (newest / name).read_bytes() for name in names}


def test_a_meeting_that_a_crash_cut_short_is_offered_for_resuming(browser, meetings):
    with room() as served, visit(browser, served.url) as page:
        press(page, "Open the meeting")
        press(page, "Start the meeting")
        expect(page.get_by_role("button", name="Pause")).to_be_visible()
        page.goto(served.url)
        expect(page.locator(".current")).to_contain_text("is going on")
        expect(page.get_by_role("button", name="Open the meeting")).to_be_disabled()
        [folder] = meetings.glob("2*")
        assert served.call("DELETE", f"/room/meetings/{folder.name}").status_code == 409
        served.process.kill()
        expect(page.get_by_role("alert").first).to_contain_text("srr does not answer")
    with room() as again, visit(browser, again.address("/home/", token=served.token)) as page:
        expect(page.get_by_role("alert")).to_contain_text("no longer valid")
        page.goto(again.url)
        page.get_by_role("button", name=re.compile("^Resume")).click()
        expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert "continued" in [event.get("code") for event in recorded(folder)]


def test_deleting_spares_the_users_own_files_and_all_outside_the_room(meetings, tmp_path):
    folder, outside = changing_meeting(meetings / "m"), changing_meeting(tmp_path / "outside")
    (folder / "labels.eaf").write_text("a week's work")
    (meetings / "link").symlink_to(outside)
    (meetings / "damaged").mkdir()
    (meetings / "damaged/events.jsonl").write_text("{}\n")
    with room() as served:
        listed = served.call("GET", "/room/meetings").json()["meetings"]
        assert {x["id"]: bool(x["problem"]) for x in listed} == {"m": False, "damaged": True}
        for id in ("link", "..%2Foutside"):
            assert served.call("DELETE", f"/room/meetings/{id}").status_code == 404
        assert served.call("DELETE", "/room/meetings/m", token=None).status_code == 401
        assert served.call("DELETE", "/room/meetings/m").json() == {"remaining": ["labels.eaf"]}
        assert served.call("DELETE", "/room/meetings/damaged").json() == {"remaining": []}
    assert (outside / "events.jsonl").exists()
