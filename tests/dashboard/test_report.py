"""report.html and the comparison, as `srr` writes them, opened offline in Chromium."""

import json
import re
from collections import Counter
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.dashboard.reports import offline, rows, seconds
from tests.support.browser import AWKWARD_NAMES, PHONE, overflow, painted, spilling, violations
from tests.support.discussion import discussion, write_rttm
from tests.support.outputs import analyse, changing_meeting, exported, srr, table
from tests.support.serving import recorded


@pytest.fixture(scope="module")
def meeting(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "meeting"
    names = ",".join(AWKWARD_NAMES)
    srr("analyse", data / "ami/forced_aligned/ES2002a.rttm", "--out", folder, "--names", names)
    return folder


def test_its_figures_are_those_of_the_tables(browser, meeting):
    in_role, spoken, turns = Counter(), Counter(), Counter()
    for row in table(meeting / "roles.csv"):
        in_role[row["participant"], row["role"]] += 20
    for row in table(meeting / "turns.csv"):
        spoken[row["participant"]] += float(row["end"]) - float(row["start"])
        turns[row["participant"]] += 1
    order = ["protagonist", "gatekeeper", "supporter", "neutral"]

    with offline(browser, meeting / "report.html") as page:
        shown = zip(
            sorted(spoken), rows(page, "Time in each role"), rows(page, "Talk"), strict=True
        )
        for who, roles, talk in shown:
            assert [*map(seconds, roles[2:])] == [in_role[who, role] for role in order]
            assert talk[1] == f"{spoken[who] / spoken.total():.0%}"
            assert seconds(talk[2]) == pytest.approx(spoken[who], abs=0.51)
            assert int(talk[3]) == turns[who]
        followed = [int(n) for row in rows(page, "after whom") for n in row[1:] if n != "–"]
        expect(page.locator(".figures")).to_contain_text(f"{sum(followed)} changes of speaker")
        expect(page.locator(".caption")).to_contain_text(f"{max(followed)} times")
        assert min(painted(page, colour) for colour in ("speech", "supporter-tint")) > 500


def test_names_stay_text_and_everyone_can_read_it(browser, meeting):
    with offline(browser, meeting / "report.html") as page:
        assert [row[0] for row in rows(page, "Talk")] == AWKWARD_NAMES
        expect(page.locator(".lane-names .name")).to_have_text(AWKWARD_NAMES)
        expect(page.locator("b", has_text="Sam")).to_have_count(0)
        assert violations(page) == []
        page.set_viewport_size(PHONE)
        assert overflow(page) <= 0


def test_it_prints_in_ink_on_white_from_a_dark_screen(browser, meeting):
    with offline(browser, meeting / "report.html", color_scheme="dark") as page:
        expect(page.get_by_role("button", name="Print")).to_be_visible()
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) in (2, 3)
        page.emulate_media(media="print")
        expect(page.get_by_role("button", name="Print")).to_be_hidden()
        expect(page.locator("body")).to_have_css("color", "rgb(27, 29, 35)")
        assert painted(page, "speech") > 500


def test_it_prints_the_whole_timeline_however_it_is_zoomed(browser, meeting):
    with offline(browser, meeting / "report.html") as page:
        canvas = page.locator("canvas")
        whole = re.compile("from 0:00 to 18:")
        expect(canvas).to_have_accessible_name(whole)
        page.get_by_role("button", name="Zoom in").click()
        expect(canvas).not_to_have_accessible_name(whole)
        page.emulate_media(media="print")
        expect(canvas).to_have_accessible_name(whole)


def test_the_page_and_the_exports_find_the_same_namesakes(browser, tmp_path):
    names = ["Zoë", "ZOE\u0308", "Straße", "STRASSE", "\uff2c\uff49", "li"]
    talk = write_rttm(tmp_path / "m.rttm", discussion(6, 30))
    folder = analyse(tmp_path / "m", talk, names=names)
    tiers = [
        tier.removesuffix(" role") for tier in exported(folder, "eaf") if tier.endswith(" role")
    ]
    assert ["(" in name for name in tiers] == [True, True, False, False, True, True]
    with offline(browser, folder / "report.html") as page:
        assert [row[0] for row in rows(page, "Talk")] == tiers


def test_key_moments_are_out_of_neutral_and_show_on_the_timeline(browser, meeting):
    updates = table(meeting / "roles.csv")
    role_at = {(r["name"].lstrip("'"), float(r["applies_from"])): r["role"] for r in updates}
    with offline(browser, meeting / "report.html") as page:
        expect(page.locator(".moments")).to_contain_text("There is no audio to play")
        moments = page.locator(".moments li").all()
        assert len(moments) >= 4
        for moment in moments:
            time, name, role = moment.locator("button, .name, .role-name").all_text_contents()
            minutes, rest = map(int, time.split(":"))
            start = 60 * minutes + rest
            assert role_at[name, start] == role.lower() != "neutral"
            assert role_at.get((name, start - 20)) != role.lower()
        moment.get_by_role("button").click()
        expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", re.compile(time))


def test_a_record_that_breaks_off_without_roles(browser, tmp_path):
    talk = write_rttm(tmp_path / "talk.rttm", [("A", 0, 30), ("B", 31, 45), ("A", 46, 100)])
    srr("analyse", talk, "--out", tmp_path / "out", "--no-roles", "--exclude", "B")
    record = tmp_path / "out/events.jsonl"
    record.write_bytes(record.read_bytes()[:-5])
    srr("report", tmp_path / "out")
    with offline(browser, tmp_path / "out/report.html") as page:
        expect(page.locator(".summary")).to_contain_text("The record breaks off at 1:40")
        expect(page.locator(".moments li")).to_contain_text(
            ["monologue of 30 s", "monologue of 54 s"]
        )
        expect(page.locator("main")).not_to_contain_text("Neutral")
        assert [row[-1] for row in rows(page, "Talk")] == ["0 s", "1 min 40 s"]


def test_a_comparison_follows_people_by_name(browser, tmp_path):
    first = write_rttm(tmp_path / "first.rttm", [("A", 0, 30), ("B", 30, 40)])
    second = write_rttm(tmp_path / "second.rttm", [("A", 0, 24), ("B", 24, 36), ("C", 36, 40)])
    srr("analyse", first, "--out", tmp_path / "1", "--names", "Zoë,<b>Sam</b>")
    srr("analyse", second, "--out", tmp_path / "2", "--names", "<b>Sam</b>,ZOE\u0308,李伟")
    srr("report", tmp_path / "1", tmp_path / "2", "--out", tmp_path / "both.html")
    with offline(browser, tmp_path / "both.html") as page:
        expect(page.locator(".member h3")).to_have_text(["Zoë", "<b>Sam</b>", "李伟"])
        changes = ["from 75% to 30%", "from 25% to 60%", "Not in this meeting"]
        expect(page.locator(".member")).to_contain_text(changes)
        assert [row[2:4] for row in rows(page, "The group")] == [["2", "75%"], ["3", "60%"]]
        assert violations(page) == []


def test_sixteen_people_fit_a_phone(browser, tmp_path):
    srr(
        "analyse", write_rttm(tmp_path / "big.rttm", discussion(16, 200)), "--out", tmp_path / "out"
    )
    with offline(browser, tmp_path / "out/report.html", viewport=PHONE) as page:
        assert len(rows(page, "Talk")) == 16
        assert overflow(page) <= 0


def test_monologues_count_to_the_very_end(browser, tmp_path):
    said = [("A", 0, 8), ("B", 9, 0.5), ("A", 11, 4), ("B", 16, 9), ("B", 28, 5), ("C", 34, 4)]
    lines = (f"SPEAKER m 1 {at} {length} <NA> <NA> {who} <NA> <NA>\n" for who, at, length in said)
    (tmp_path / "m.rttm").write_text("".join(lines))
    srr("analyse", tmp_path / "m.rttm", "--out", tmp_path / "out")
    with offline(browser, tmp_path / "out/report.html") as page:
        assert [seconds(row[4]) for row in rows(page, "Talk")] == [15, 17, 4]


def test_monologues_are_those_of_the_analysis(browser, meeting):
    events = map(json.loads, (meeting / "events.jsonl").read_bytes().splitlines())
    *_, last = (event for event in events if event["type"] == "roles")
    longest = [person["talk"]["longest_monologue"] for person in last["people"]]
    with offline(browser, meeting / "report.html") as page:
        assert [seconds(row[4]) for row in rows(page, "Talk")] == pytest.approx(longest, abs=0.51)


@pytest.mark.parametrize("people", [9, 12, 16])
def test_names_on_the_map_cover_no_seat_or_name(browser, tmp_path, people):
    names = ",".join(f"Person {number}" for number in range(people))
    rttm = write_rttm(tmp_path / "big.rttm", discussion(people, 400))
    srr("analyse", rttm, "--out", tmp_path / "out", "--names", names)
    with offline(browser, tmp_path / "out/report.html") as page:
        expect(page.locator(".map-picture .name")).to_have_count(people)
        boxes = page.locator(".map-picture :is(circle, .name)").evaluate_all(
            "all => all.map(one => one.getBoundingClientRect().toJSON())"
        )
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 4


def test_a_long_name_stays_inside_the_map_on_a_phone(browser, tmp_path):
    rttm = write_rttm(tmp_path / "two.rttm", discussion(2, 100))
    srr("analyse", rttm, "--out", tmp_path / "out", "--names", "Maximiliane von Hohenzollern,Bo")
    with offline(browser, tmp_path / "out/report.html", viewport=PHONE) as page:
        panel = page.get_by_role("region", name="after whom").bounding_box()
        assert page.locator(".map-picture .name").first.bounding_box()["x"] > panel["x"] + 4


def test_a_tie_names_everyone_in_it(browser, tmp_path):
    timeline = write_rttm(tmp_path / "m.rttm", [("A", 0, 1), ("B", 1, 40), ("C", 1, 40)])
    srr("analyse", timeline, "--out", tmp_path / "m")
    record = tmp_path / "m/events.jsonl"
    leading = re.sub(r'("[BC]","status":"ok","role":)"\w+"', r'\1"protagonist"', record.read_text())
    record.write_text(leading)
    srr("report", tmp_path / "m")
    with offline(browser, tmp_path / "m/report.html") as page:
        expect(page.locator(".lede")).to_contain_text("B and C were each Protagonist for longest")


def test_namesakes_get_their_ids_and_nobody_elses_history(browser, tmp_path):
    talk = write_rttm(tmp_path / "m.rttm", [("A", 0, 24), ("B", 24, 36), ("C", 36, 40)])
    srr("analyse", talk, "--out", tmp_path / "1", "--names", "Ana,Ben,Chi")
    srr("analyse", talk, "--out", tmp_path / "2", "--names", "Ben,Ben,Chi")
    srr("report", tmp_path / "1", tmp_path / "2", "--out", tmp_path / "both.html")
    with offline(browser, tmp_path / "2/report.html") as page:
        assert [row[0] for row in rows(page, "Talk")] == ["Ben (A)", "Ben (B)", "Chi"]
        expect(page.locator(".caption")).to_contain_text("Ben (B) after Ben (A)")
    with offline(browser, tmp_path / "both.html") as page:
        expect(page.locator(".member h3")).to_have_text(["Ana", "Ben", "Chi", "Ben (A)", "Ben (B)"])
        ben = page.locator(".member").nth(1)
        expect(ben.locator(".trend")).to_have_accessible_name(re.compile("none in meeting 2"))
        expect(ben).to_contain_text("Several people had this name")


def test_a_shortened_name_keeps_the_part_that_tells_it_apart(browser, tmp_path):
    names = ["Maria Magdalena Garcia", "Maria Magdalena Gonzalez", "Christopher Robin Milne"]
    talk = write_rttm(tmp_path / "m.rttm", discussion(3, 60))
    srr("analyse", talk, "--out", tmp_path / "m", "--names", ",".join(names))
    in_sight = """all => all.map((name) => {
      const text = document.createTreeWalker(name, NodeFilter.SHOW_TEXT).nextNode();
      const [box, range] = [name.getBoundingClientRect(), new Range()];
      return [...text.data].filter((_, i) => {
        range.setStart(text, i);
        range.setEnd(text, i + 1);
        const { left, right } = range.getBoundingClientRect();
        return left > box.left - 1 && right < box.right + 1;
      }).join("");
    })"""
    with offline(browser, tmp_path / "m/report.html", viewport=PHONE) as page:
        for part in (".lane-names", ".balance", ".map-picture"):
            expect(page.locator(f"{part} .name")).to_have_text(names)
            first, second, third = page.locator(f"{part} .name").evaluate_all(in_sight)
            assert (first[-6:], second[-8:], third[:5]) == ("Garcia", "Gonzalez", "Chris")


def test_no_figure_is_cut_off_on_a_phone(browser, meeting, tmp_path):
    talk = write_rttm(tmp_path / "m.rttm", discussion(2, 60))
    srr("analyse", talk, "--out", tmp_path / "m", "--title", "A very long title " * 4)
    srr("report", meeting, tmp_path / "m", "--out", tmp_path / "both.html")
    for path in (meeting / "report.html", tmp_path / "both.html"):
        with offline(browser, path, viewport=PHONE) as page:
            assert spilling(page, ".panel > .table") == []
            assert violations(page) == []


@pytest.mark.parametrize(("mode", "shown"), [("live", 0), ("replay", 1)])
def test_a_note_on_the_input_stays_but_advice_on_setting_up_goes(browser, tmp_path, mode, shown):
    srr("analyse", write_rttm(tmp_path / "m.rttm", discussion(2, 30)), "--out", tmp_path / "m")
    header, *events = recorded(tmp_path / "m")
    note = {"type": "notice", "t": 0, "code": "source", "level": "info", "participants": ["A"]}
    lines = [header | {"mode": mode}, note | {"message": "Run `srr devices`."}, *events]
    record = "".join(json.dumps(line | {"seq": seq}) + "\n" for seq, line in enumerate(lines))
    (tmp_path / "m/events.jsonl").write_text(record)
    srr("report", tmp_path / "m")
    with offline(browser, tmp_path / "m/report.html") as page:
        expect(page.locator(".about")).to_be_visible()
        expect(page.locator(".about dd", has_text="devices")).to_have_text(
            ["Run srr devices."] * shown
        )


def test_without_roles_key_moments_are_monologues(browser, data, tmp_path):
    srr(
        "analyse",
        data / "ami/forced_aligned/ES2002b.rttm",
        "--no-roles",
        "--out",
        tmp_path / "m",
        "--date",
        "2005-03-01",
    )
    with offline(browser, tmp_path / "m/report.html") as page:
        expect(page.locator(".byline")).to_contain_text("Recorded1 March 2005")
        expect(page.locator(".moments li")).to_have_count(8)
        expect(page.locator(".chip")).to_have_text("Recorded")
        lengths = [
            seconds(text.partition("of")[2])
            for text in page.locator(".moments li .note").all_text_contents()
        ]
    longest = max(float(row["monologue"]) for row in table(tmp_path / "m/turns.csv"))
    assert max(lengths) == round(longest) and min(lengths) > 20


def test_it_follows_people_who_join_and_leave_and_other_voices(browser, tmp_path):
    folder = changing_meeting(tmp_path / "m")
    with offline(browser, folder / "report.html") as page:
        talk = [(row[0], row[1], seconds(row[-1])) for row in rows(page, "Talk")]
        assert talk == [
            ("Ana", "38%", 10),
            ("Ben", "19%", 40),
            ("Chi", "31%", 40),
            ("Other voices", "13%", 0),
        ]
        in_roles = [(row[0], sum(map(seconds, row[2:]))) for row in rows(page, "Time in each role")]
        assert in_roles == [("Ana", 90), ("Ben", 60), ("Chi", 60)]
        expect(page.locator(".summary")).to_contain_text("Ana was too noisy to judge for 10 s")
        expect(page.locator(".figures")).to_contain_text("3 people")
    srr("report", folder, changing_meeting(tmp_path / "n"))
    with offline(browser, tmp_path / "comparison.html") as page:
        expect(page.locator(".member h3")).to_have_text(["Ana", "Ben", "Chi"])
        expect(page.locator(".member").last).to_contain_text("from 56% to 56%")  # of 45 s


def test_a_persons_own_report_sets_their_figures_beside_the_groups(browser, tmp_path):
    folders = [changing_meeting(tmp_path / name) for name in "mn"]
    srr("report", *folders, "--person", "Chi")
    with offline(browser, tmp_path / "report-Chi.html", viewport=PHONE) as page:
        expect(page.locator(".lede")).to_have_text(
            "Chi spoke for 50 s: 31% of the group's 2 min 40 s of talk."
        )
        assert rows(page, "Talk")[0][1:] == ["31%", "25 s", "1", "1 min", "1 min 20 s", "3"]
        expect(page.locator(".own-list").last).to_contain_text("0:42for 25 s")
        assert violations(page) == []
        assert overflow(page) <= 0


def test_each_voice_on_one_microphone_has_samples_in_which_it_speaks_alone(browser, tmp_path):
    talk = write_rttm(tmp_path / "m.rttm", [("A", 0, 20), ("B", 3, 12), ("B", 25, 28)])
    srr("analyse", talk, "--out", tmp_path / "m", "--names", "Speaker 1,Speaker 2")
    record = tmp_path / "m/events.jsonl"
    record.write_text(re.sub(r'("name":"Speaker \d")', r'\1,"shared":true', record.read_text()))
    srr("report", tmp_path / "m")
    with offline(browser, tmp_path / "m/report.html") as page:
        voices = page.get_by_role("region", name="Who is who")
        expect(voices.locator("li")).to_have_text(["Speaker 10:000:12", "Speaker 20:25"])
        expect(voices).to_contain_text('srr rename DIR "Speaker 1=Ana"')
        expect(page.locator(".summary")).to_contain_text("less sure than headsets")
