"""A progress bar for people at a terminal. Logs and pipes get none."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(
    label: str, *, in_bytes: bool = False
) -> Iterator[Callable[[float, float | None], None]]:
    """Gives a function to call with how much is done, and how much there is if known."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress as rich
    from rich.console import Console

    amount = rich.DownloadColumn() if in_bytes else rich.TaskProgressColumn()
    text = rich.TextColumn("{task.description}", markup=False)
    with rich.Progress(
        text,
        rich.BarColumn(),
        amount,
        rich.TimeRemainingColumn(),
        console=Console(stderr=True, highlight=False, soft_wrap=True),
        transient=not in_bytes,
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
