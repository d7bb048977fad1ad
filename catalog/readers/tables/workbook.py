"""Excel and OpenDocument workbooks. Every sheet that has a table of papers is read."""

import datetime
import io
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from catalog.errors import InputError, NotPaperDataError
from catalog.limits import MAX_CELLS, MAX_WORKBOOK
from catalog.model import Problem, Record
from catalog.readers import unpacking
from catalog.readers.inputs import Input
from catalog.readers.tables import sheet_extent
from catalog.readers.tables.cells import Row, read_table
from catalog.readers.values import as_text

_NOT_A_WORKBOOK = "an office document that is not a spreadsheet; save it as plain text"


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    data = input.start(MAX_WORKBOOK + 1) if input.size is None else b""
    if max(len(data), input.size or 0) > MAX_WORKBOOK:
        raise InputError(f"larger than the limit of {MAX_WORKBOOK:,} bytes; save it as CSV")
    data = data or input.start(input.size or 0)
    _check(data)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        yield from _sheets(workbook, columns, input)
    except CalamineError as error:
        raise InputError(f"the workbook is damaged or has a password ({error})") from None


def _sheets(
    workbook: CalamineWorkbook, columns: Mapping[str, str], input: Input
) -> Iterator[Record | Problem]:
    names = workbook.sheet_names
    refusals: dict[str, NotPaperDataError] = {}
    read_any = False
    for name in names:
        sheet = workbook.get_sheet_by_name(name)
        if not sheet.height:
            continue
        try:
            rows = _rows(sheet, f"sheet {name}, " if len(names) > 1 else "")
            yield from read_table(rows, columns, input)
            read_any = True
        except NotPaperDataError as error:
            refusals[name] = error
    if not read_any:
        raise next(iter(refusals.values()), NotPaperDataError("the workbook is empty"))
    for name in refusals:
        yield Problem("warning", f"sheet {name}", "it has no table of papers, and is left out")


def _rows(sheet: CalamineSheet, prefix: str) -> Iterator[Row]:
    for number, cells in enumerate(sheet.iter_rows(), 1):
        texts = [cell if isinstance(cell, str) else _text(cell) for cell in cells]
        if any(texts):
            yield f"{prefix}row {number}", texts


def _text(cell: Any) -> str:
    if isinstance(cell, datetime.date):
        return cell.isoformat().removesuffix("T00:00:00")
    return str(cell).upper() if isinstance(cell, bool) else as_text(cell) or ""


def _check(data: bytes) -> None:
    """Refuse what the library would unpack or lay out in memory past the limits."""
    if not data.startswith(b"PK"):
        if "WordDocument".encode("utf-16-le") in data:
            raise NotPaperDataError(_NOT_A_WORKBOOK)
        return
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except unpacking.DAMAGE as error:
        raise unpacking.damaged(error) from None
    with archive:
        names = archive.namelist()
        is_open_document = b"opendocument.spreadsheet" in data[:200]
        if not is_open_document and not any(name.startswith("xl/") for name in names):
            raise NotPaperDataError(_NOT_A_WORKBOOK)
        allowed = min(MAX_WORKBOOK, unpacking.allowance(len(data)))
        if sum(member.file_size for member in archive.infolist()) > allowed:
            raise InputError(f"it unpacks to more than {allowed:,} bytes; save it as CSV")
        if "xl/workbook.bin" in names:
            raise InputError("a binary workbook (.xlsb); save it as .xlsx or CSV")
        for member in archive.infolist():
            part = Input(member.filename, None, unpacking.unzipping(archive, member))
            if member.filename == "content.xml":
                _check_extent(*sheet_extent.of_open_document(part))
            elif member.filename.endswith(".xml"):
                _check_extent(*sheet_extent.of_excel(part))


def _check_extent(rows: int, width: int) -> None:
    if rows * width > MAX_CELLS:
        raise InputError(
            f"a sheet spans {rows:,} rows and {width:,} columns, more than the limit of "
            f"{MAX_CELLS:,} cells; delete stray cells, or save it as CSV"
        )
