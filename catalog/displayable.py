"""What lets a result show itself in a notebook, and turn into a data frame.

Notebooks look for these methods on the results themselves, while the work needs the packages above
them. So this module has the package's only imports that run upwards. Each is made when it is used,
and the import contracts name them.
"""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

_Row = TypeVar("_Row")


class Displayable:
    """A result that Jupyter shows as a table, a card or a chart."""

    __slots__ = ()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        from catalog.notebook.views import mime_bundle

        return mime_bundle(self)


class Tabular(Displayable):
    """A result that can become a data frame. It has its columns even when it has no rows."""

    __slots__ = ()

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame` with nullable types. This needs pandas."""
        from catalog.notebook.frames import to_pandas

        return to_pandas(self)

    def to_polars(self) -> Any:
        """A `polars.DataFrame`. This needs Polars."""
        from catalog.notebook.frames import to_polars

        return to_polars(self)


class Rows(list[_Row], Tabular):
    """A list of values of one type, or of dicts with the same keys. Only `Catalog` makes one."""

    def __init__(self, rows: Iterable[_Row] = (), shape: type | Sequence[str] = ()) -> None:
        super().__init__(rows)
        #: The type of the values, or the keys of the dicts.
        self._shape = shape
