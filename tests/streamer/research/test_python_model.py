"""A researcher's model in a Python file: where it runs, and where it must not."""

import asyncio
import json

import pytest
from typer.testing import CliRunner

from srr.errors import ModelError
from streamer.cli import app
from streamer.cli.options import settings_from
from streamer.meeting.opening import new_meeting
from streamer.meeting.resuming import as_before, resumed_meeting
from streamer.meeting.runner import Runner
from streamer.room.upload import Upload
from streamer.settings.python_model import PythonModel
from tests.support.labelled import Acted, research
from tests.support.meetings import Scripted, stretch
from tests.support.needs import ROOT
from tests.support.serving import recorded

EXAMPLE = ROOT / "examples/model.py"


@pytest.fixture
def marking(tmp_path, monkeypatch):
    """The example, in the working folder, made to leave a file called `ran` when it runs."""
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "mine.py").write_text(f"{EXAMPLE.read_text()}\nopen('ran', 'w').close()")
    return path


def hold(folder, settings, resume=False):
    source = Scripted([stretch(0, 11)])
    settings = as_before(settings, folder) if resume else settings
    with (resumed_meeting if resume else new_meeting)(source, settings, folder) as meeting:
        Runner(meeting, source, resumed=resume).run()
    return recorded(folder)


def test_it_runs_live_and_is_resumed_only_from_the_command_line(tmp_path, marking):
    folder = tmp_path / "meeting"
    record = hold(folder, settings_from(None, model=str(marking), hop=5))
    assert record[0]["settings"]["model"] == record[0]["model"]["name"] == "mine.py"
    assert "Estimated by mine.py" in str(record) and str(tmp_path) not in str(record)
    (tmp_path / "ran").unlink()
    with pytest.raises(ModelError, match="--model on the command line"):
        hold(folder, settings_from(None), resume=True)
    assert not (tmp_path / "ran").exists()
    resumed = hold(folder, settings_from(None, model="mine.py"), resume=True)
    assert "Estimated by mine.py" in str(resumed[len(record) :])


def test_it_analyses_an_upload_to_the_room(tmp_path, marking):
    Acted("monday", 0, minutes=1).save(tmp_path)
    content = (tmp_path / "monday.rttm").read_bytes()

    async def chunks():
        yield content

    async def upload():
        one = Upload()
        await one.receive("monday.rttm", len(content), chunks())
        await one.plan(settings_from(None, model="mine.py"))
        one.analyse()
        while one.status.state == "analysing":
            await asyncio.sleep(0.05)
        await one.close()
        return one.status

    status = asyncio.run(upload())
    assert status.state == "done", status.error
    assert "Estimated by mine.py" in str(recorded(tmp_path / "srr-meetings" / status.meeting))


def test_a_settings_file_never_runs_it(tmp_path, marking):
    (config := tmp_path / "room.yaml").write_text("model: mine.py")
    with pytest.raises(ModelError, match="never runs for a settings file"):
        hold(tmp_path / "meeting", settings_from(config))
    assert not (tmp_path / "ran").exists()


def test_a_live_meeting_outlasts_a_model_that_raises(tmp_path, marking):
    marking.write_text(EXAMPLE.read_text().replace("[-2000:]", "[-2000:, 9]"))
    record = hold(tmp_path / "meeting", settings_from(None, model="mine.py", hop=5))
    (notice,) = [event for event in record if event.get("code") == "model_failed"]
    assert "mine.py failed at mine.py, line 29: IndexError" in notice["message"]
    assert record[-1] | {"seq": 0} == {"type": "end", "t": 11, "seq": 0}


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def (", r"SyntaxError.*mine\.py, line 1"),
        ("\nimport no_such_library", "line 2: ModuleNotFoundError"),
        ("class Mine: pass", "defines no `model`"),
        ("model = 3", r"estimate\(window\)"),
    ],
)
def test_a_file_that_gives_no_model_is_named(marking, code, cause):
    marking.write_text(code)
    with pytest.raises(ModelError, match=cause):
        PythonModel(marking)


def test_it_is_cross_validated_scored_as_it_is_and_trained(tmp_path, marking):
    for seed in range(3):
        Acted(f"week{seed}", seed, minutes=3).save(tmp_path / "own")
    words = ("--data", "own", "--model", "mine.py")
    scoring = ("evaluate", *words, "--protocol", "live", "--json")
    (fitted,) = json.loads(research(*scoring, "--jobs", 2))["results"]
    report = json.loads(research(*scoring, "--fixed"))
    (fixed,) = report["results"]
    assert (fitted["split"], fitted["folds"], fixed["split"]) == ("clean", 3, "fixed")
    assert fitted["scores"]["accuracy"]["value"] > 0.4  # chance is 0.25
    assert fitted["scores"] != fixed["scores"] and "cannot tell whether" in report["notes"][0]

    assert "save(path)" in research("train", *words, fails=True)
    with marking.open("a") as file:
        file.write("\nmodel.save = lambda path: path.write_text(str(model.table.sum().round()))")
    research("train", *words, "--out", "table.txt")
    assert (tmp_path / "table.txt").read_text() == "4.0"


def test_research_options_come_after_the_everyday_ones_in_help():
    everyday, rest = CliRunner().invoke(app, ["live", "--help"]).output.split("For research:")
    assert all(option in everyday for option in ("--device", "--names", "--port"))
    for option in ("--model", "--hop", "--window", "--formal-roles", "--raw-rate"):
        assert option in rest and option not in everyday
