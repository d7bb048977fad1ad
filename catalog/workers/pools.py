"""Choosing where a command's tasks run."""

from collections.abc import Callable
from contextlib import closing

from catalog.workers.processes import Processes
from catalog.workers.tasks import Pool


def open_pool(cluster: str | None, local: Callable[[], Pool] = Processes) -> "closing[Pool]":
    """Return the Dask cluster at an address, or without one a pool on this machine."""
    if cluster is None:
        return closing(local())
    from catalog.workers.cluster import Cluster

    return closing(Cluster(cluster))
