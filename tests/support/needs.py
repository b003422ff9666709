"""What tests need from the machine."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("SRR_DATA", ROOT.parent / "shared/data"))
SRR = [sys.executable, "-m", "streamer"]


def need(present, reason):
    """Skip for something missing, saying why; in CI, fail instead."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
