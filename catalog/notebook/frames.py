"""Results as data frames. Neither pandas nor Polars is imported until one is asked for."""

from datetime import datetime
from importlib import import_module
from typing import Any

import msgspec

from catalog.errors import CatalogError
from catalog.notebook.columns import columns_of

# NumPy's own types would turn years into floats as soon as one is missing.
_PANDAS_TYPES: dict[type, str] = {
    str: "string",
    int: "Int64",
    float: "Float64",
    bool: "boolean",
    datetime: "datetime64[us, UTC]",
}


def to_pandas(result: object) -> Any:
    pandas = _library("pandas")
    return pandas.DataFrame(
        {
            name: pandas.Series(values, dtype=_PANDAS_TYPES.get(kind, object))
            for name, (kind, values) in columns_of(result).items()
        }
    )


def to_polars(result: object) -> Any:
    polars = _library("polars")
    types = {
        str: polars.String,
        int: polars.Int64,
        float: polars.Float64,
        bool: polars.Boolean,
        bytes: polars.Binary,
        datetime: polars.Datetime("us", "UTC"),
    }

    def series(kind: type, values: list[Any]) -> Any:
        if kind is not list:
            return polars.Series(values, dtype=types.get(kind, polars.Object))
        # Polars reads lists from JSON over ten times as fast as from Python's own.
        texts = [msgspec.json.encode(value).decode() for value in values]
        return series(str, texts).str.json_decode(polars.List(polars.String))

    return polars.DataFrame({name: series(*column) for name, column in columns_of(result).items()})


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        raise CatalogError(f"to_{name}() needs {name}. Run: pip install {name}") from error
