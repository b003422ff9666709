"""Social roles in meetings, from who speaks when and how.

The names below load on first use, so that importing any small part of the package stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from srr.analysis.analyser import Analyser as Analyser
    from srr.api import analyse_samples as analyse_samples
    from srr.api import analyse_timeline as analyse_timeline
    from srr.corpus.rttm import read_rttm as read_rttm
    from srr.errors import SrrError as SrrError
    from srr.roster import lettered as lettered
    from srr.settings import AnalysisSettings as AnalysisSettings

_HOMES = {
    "Analyser": "analysis.analyser",
    "AnalysisSettings": "settings",
    "SrrError": "errors",
    "analyse_samples": "api",
    "analyse_timeline": "api",
    "lettered": "roster",
    "read_rttm": "corpus.rttm",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'srr' has no attribute {name!r}")
    return getattr(import_module(f"srr.{_HOMES[name]}"), name)
