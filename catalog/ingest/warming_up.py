"""Starting a worker before the pipeline is imported, since each takes over half a second."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from catalog.workers.processes import Processes

#: A file of this many bytes likely has more records than the command prepares by itself.
_LARGE = 300_000
#: How the files start whose size says nothing of their records.
_LARGE_FOR_FEW = (b"%PDF", b"SQLite")


class WarmUp(msgspec.Struct, array_like=True):
    """The task of loading the code and the tables that preparing records needs."""

    def run(self) -> None:
        from catalog.papers.drafting import Prepare

        Prepare([], ['{"title": "A title", "abstract": "We warm up. It is quick."}']).run()


@contextmanager
def local_workers(paths: Sequence[str | Path]) -> Iterator[Processes]:
    """Yield a pool for ingesting these, in which a worker is starting if a file is large."""
    with closing(Processes()) as pool:
        if any(_is_large(Path(path)) for path in paths):
            pool.submit(WarmUp())
        yield pool


def _is_large(path: Path) -> bool:
    try:
        if path.stat().st_size <= _LARGE:
            return False
        with path.open("rb") as file:
            return not file.read(8).startswith(_LARGE_FOR_FEW)
    except (OSError, ValueError):
        return False  # The pipeline says what is wrong with it.
