"""Imports run one way, and slow ones wait until they are needed."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from itertools import takewhile
from operator import eq

import pytest

from tests.support.needs import ROOT

WORLD = ["asyncio", "av", "httpx", "socket", "sounddevice", "soundfile", "time", "websockets"]


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((path, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("srr", ["streamer", "dashboard", "tests", "benchmarks", "pickle", *WORLD]),
        ("srr/frontend", ["srr.turns", "srr.roles", "srr.analysis"]),
        ("srr/turns", ["srr.hearing", "srr.roles", "srr.analysis"]),
        ("srr/roles", ["srr.hearing", "srr.analysis", "srr.training", "srr.evaluation"]),
        ("dashboard", ["streamer", "srr.hearing", "srr.turns", "srr.roles", "srr.analysis"]),
        ("streamer", ["tests", "benchmarks"]),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    found = list(imports(folder))
    assert found
    prefixes = tuple(f"{name}." for name in forbidden)
    assert [(path, name) for path, name in found if f"{name}.".startswith(prefixes)] == []


@pytest.mark.parametrize("top", ["srr", "streamer"])
def test_no_two_parts_of_a_package_need_each_other(top):
    """At every depth, for modules and packages alike, and for imports inside functions too."""
    needs = defaultdict(set)
    for path, name in imports(top):
        mine, theirs = path.relative_to(ROOT).with_suffix("").parts, tuple(name.split("."))
        depth = len(list(takewhile(bool, map(eq, mine, theirs, strict=False)))) + 1
        if 1 < depth <= min(len(mine), len(theirs)) and mine[depth - 1] != "__init__":
            needs[mine[:depth]].add(theirs[:depth])
    assert len(list(TopologicalSorter(needs).static_order())) > 50  # raises on a cycle


def test_the_server_knows_a_meeting_only_by_its_interface():
    allowed = ("streamer.meeting.hosted", "streamer.meeting.commands")
    inner = ("srr.analysis", "streamer.meeting", "streamer.signals", "signal")
    names = {name for _, name in imports("streamer/server") if not name.startswith(allowed)}
    assert [name for name in names if name.startswith(inner)] == []


def loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "streamer", *map(str, arguments)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_help_loads_no_analysis():
    loaded = loaded_by("--help")
    assert "typer" in loaded
    assert not loaded & {"numpy", "av", "websockets", "starlette", "msgspec"}


def test_analysing_loads_neither_training_nor_hardware(real_minute, tmp_path):
    loaded = loaded_by("analyse", real_minute, "--out", tmp_path / "out")
    assert "av" in loaded
    assert not loaded & {"sklearn", "scipy", "sounddevice", "websockets", "httpx", "joblib"}
    assert not loaded & {"starlette", "uvicorn"}
