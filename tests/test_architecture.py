"""Imports run one way, and slow ones wait until they are needed."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest

from tests.support.needs import ROOT

WORLD = ["asyncio", "av", "httpx", "socket", "sounddevice", "soundfile", "time", "websockets"]


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield path, node.module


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
def test_no_two_packages_need_each_other(top):
    needs = defaultdict(set)
    for path, name in imports(top):
        mine, theirs = path.relative_to(ROOT).parts[1], name.split(".")
        if theirs[0] == top and theirs[1:2] != [mine] and (ROOT / top / mine).is_dir():
            needs[mine].update(theirs[1:2])
    assert len(list(TopologicalSorter(needs).static_order())) > 5  # raises on a cycle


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
