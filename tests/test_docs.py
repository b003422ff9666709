"""The manual's examples work, and its links and tables are true."""

import re
import shlex
import subprocess
import sys

import pytest
import typer
from msgspec import inspect

from streamer.cli import app
from streamer.settings import Settings, load_settings
from tests.support.needs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    return [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S), 1
        )
    ]


def srr_commands(script):
    """The arguments of each `srr` command in a shell script."""
    for line in script.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        words = words[len(words) - words[::-1].index("|") :] if "|" in words else words
        words = [word for word in words if not re.match(r"[A-Z_]+=", word)]
        if words and words[0].rpartition("/")[2] == "srr":
            yield words[1:]


@pytest.fixture
def workspace(real_minute, tmp_path):
    for suffix in (".flac", ".rttm"):
        (tmp_path / f"meeting{suffix}").symlink_to(real_minute.with_suffix(suffix))
    return tmp_path


@pytest.mark.parametrize("code", examples("python"))
def test_python_examples_run(code, workspace):
    done = subprocess.run([sys.executable, "-c", code], cwd=workspace, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("text", examples("yaml"))
def test_yaml_examples_are_settings(text, tmp_path):
    (tmp_path / "room.yaml").write_text(text)
    assert load_settings(tmp_path / "room.yaml") != Settings()


def test_shell_examples_fit_the_command_line():
    commands = [words for script in examples("sh") for words in srr_commands(script.values[0])]
    assert len(commands) > 20
    for words in commands:
        command = typer.main.get_command(app)
        while words and hasattr(command, "commands") and not words[0].startswith("-"):
            command, words = command.commands[words[0]], words[1:]
        if "--help" not in words:
            command.make_context("srr", words)  # raises on a wrong option or value


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_setting_is_documented():
    def names(struct):
        for field in struct.fields:
            section = isinstance(field.type, inspect.StructType)
            yield from names(field.type) if section else [field.name]

    page = (ROOT / "docs/settings.md").read_text()
    assert [name for name in names(inspect.type_info(Settings)) if f"`{name}`" not in page] == []
