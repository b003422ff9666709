"""`srr ami fetch`: the AMI Meeting Corpus, into the cache."""

import sys
from enum import StrEnum
from typing import Annotated

import typer
from typer import Argument, Option

from streamer.cli import options

app = typer.Typer(help="Get the AMI Meeting Corpus.", no_args_is_help=True)


class LabelSet(StrEnum):
    """The label sets whose meetings can be fetched together."""

    SAPRU = "sapru"
    PAPER = "2011"


@app.command()
def fetch(
    ids: Annotated[
        list[str] | None,
        Argument(metavar="[ID]...", help="Meetings whose headsets to get, such as ES2002d."),
    ] = None,
    labelled: Annotated[
        LabelSet | None,
        Option(case_sensitive=False, help="Get the headsets of every meeting with these labels."),
    ] = None,
    mirror: Annotated[
        str | None, Option(metavar="URL", help="Another server ($SRR_AMI_MIRROR).")
    ] = None,
    skip_checksums: Annotated[
        bool, Option("--skip-checksums", help="Accept other editions of the annotations.")
    ] = False,
    yes: options.Yes = False,
) -> None:
    """Download the annotations, and chosen meetings' audio. Run it again to carry on."""
    from srr.errors import InputError
    from streamer.ami import fetching
    from streamer.sources.matching import as_id

    meetings = [id for typed in ids or () for id in typed.replace(",", " ").split()]
    if wrong := [id for id in meetings if not as_id(id)]:
        raise InputError(f"{wrong[0]!r} is not an AMI meeting. Its ids look like ES2002d.")
    fetcher = fetching.Fetcher(mirror, checksums=not skip_checksums)
    problems = fetching.fetch(fetcher, meetings, labelled.value if labelled else None, yes=yes)
    if problems:
        sys.exit("\n".join(f"srr: {problem}" for problem in problems))
    print(f"The corpus is in {fetcher.folder}")
    if meetings:
        print(f"Try: srr replay {as_id(meetings[0])}")
