"""Shows the steps of training and evaluation going by."""

from collections.abc import Iterable, Iterator

from streamer.progress import progress_bar


def progress[T](results: Iterable[T], count: int, description: str) -> Iterator[T]:
    with progress_bar(description) as show:
        for done, result in enumerate(results, 1):
            show(done, count)
            yield result
