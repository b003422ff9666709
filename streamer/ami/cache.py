"""Where the corpus is kept."""

import os
from pathlib import Path


def corpus_folder() -> Path:
    """The cached corpus, under $SRR_CACHE or else the user's cache. It may not exist yet."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("SRR_CACHE") or user_cache_path("srr", appauthor=False)) / "ami"
