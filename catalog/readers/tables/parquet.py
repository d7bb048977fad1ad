"""Parquet, whose rows are read like JSON objects: a catalog's own, a service's, or plain ones."""

import io
from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

from catalog.errors import InputError
from catalog.limits import MAX_WORKBOOK
from catalog.model import Problem, Record
from catalog.readers.inputs import Input
from catalog.readers.json import shapes
from catalog.readers.json.json_stream import Item

# This many rows are Python's objects at a time.
_ROWS_AT_ONCE = 500
#: What Hive, Spark and DuckDB call the partition of an unknown value.
_UNKNOWN = ("__HIVE_DEFAULT_PARTITION__", "NULL")


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    return shapes.read(input, columns, "json", _rows)


def _rows(input: Input) -> Iterator[Item]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            "a Parquet file, which needs the 'parquet' extra. "
            'In the project\'s folder, run: pip install ".[parquet]"'
        ) from None
    of_folders, number = partition(input), 0
    try:
        with pyarrow.parquet.ParquetFile(input.path or _in_memory(input)) as file:
            for batch in file.iter_batches(_ROWS_AT_ONCE):
                for row in _in_python(batch):
                    number += 1
                    yield f"row {number}", _as_json(row) | of_folders
                input.position.report(number, file.metadata.num_rows)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        where = f"after row {number}: " if number else ""
        raise InputError(f"{where}a damaged Parquet file, or one cut short ({error})") from None


def _in_python(batch: Any) -> Iterator[dict[str, Any]]:
    columns = zip(*map(_values, batch.columns), strict=True)
    return (dict(zip(batch.schema.names, row, strict=True)) for row in columns)


def _values(column: Any) -> list[Any]:
    """Return a column's values. One that Python lacks, such as DuckDB's infinite date, is None."""
    try:
        return list(column.to_pylist(maps_as_pydicts="lossy"))
    except OverflowError:
        if len(column) == 1:
            return [None]
        return [value for at in range(len(column)) for value in _values(column.slice(at, 1))]


def _in_memory(input: Input) -> io.BytesIO:
    """Hold a packed file whole, since Parquet is read from its end."""
    if len(data := input.start(MAX_WORKBOOK + 1)) > MAX_WORKBOOK:
        raise InputError(f"a packed Parquet file of over {MAX_WORKBOOK:,} bytes; unpack it first")
    return io.BytesIO(data)


def partition(input: Input) -> dict[str, Any]:
    """Return the columns that the folders around a file stand for, as in "year=2021/part-0"."""
    found = {}
    for folder in reversed(PurePath(input.location or "").parts[:-1]):
        name, is_column, value = folder.partition("=")
        if not is_column:
            break
        found[unquote(name)] = None if value in _UNKNOWN else unquote(value)
    return found


def _as_json(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, list):
        return list(map(_as_json, value))
    if isinstance(value, dict):
        return {str(name): _as_json(item) for name, item in value.items()}
    if isinstance(value, float):
        return value if abs(value) < float("inf") else None
    if isinstance(value, bytes):  # Older writers do not mark their text as such.
        return value.decode(errors="replace")
    return value.isoformat() if isinstance(value, date) else str(value)
