"""Reading a form that was sent, within limits on its size."""

import zlib
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any, BinaryIO
from urllib.parse import parse_qsl

from catalog import UsageError

_MAX_FORM_BYTES = 1_000_000
#: A conference's list has up to about 50 MB, and a hundred PDFs as much as this.
MAX_UPLOAD_BYTES = 200_000_000
_MAX_FILES = 500


@dataclass
class Form:
    pairs: list[tuple[str, str]] = field(default_factory=list)
    #: Each uploaded file's name as the browser gave it, and its content.
    files: list[tuple[str, BinaryIO]] = field(default_factory=list)

    @property
    def values(self) -> dict[str, str]:
        return dict(self.pairs)

    def all(self, name: str) -> list[str]:
        return [value for each, value in self.pairs if each == name]


def checksum(text: str) -> str:
    """Return what tells a form whether a text is still the one that its page showed."""
    return f"{zlib.crc32(' '.join(str(text).split()).encode()):08x}"


async def read_form(request: Any) -> Form:
    kind = request.headers.get("content-type", "")
    if kind.startswith("multipart/form-data"):
        return await _read_upload(request, kind)
    refusal = f"A form can hold at most {_MAX_FORM_BYTES:,} bytes."
    body = b"".join([piece async for piece in _pieces(request, _MAX_FORM_BYTES, refusal)])
    return Form(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))


async def _read_upload(request: Any, kind: str) -> Form:
    from python_multipart import create_form_parser

    form = Form()

    def on_field(part: Any) -> None:
        name, value = (_text(each) for each in (part.field_name, part.value))
        form.pairs.append((name, value))

    def on_file(part: Any) -> None:
        if len(form.files) == _MAX_FILES:
            raise UsageError(f"An upload can have {_MAX_FILES} files. Put more in a .zip file.")
        if part.file_name:
            form.files.append((_text(part.file_name), part.file_object))

    refusal = f"An upload can have at most {MAX_UPLOAD_BYTES // 10**6} MB. Go back, and send less."
    try:
        parser = create_form_parser({"Content-Type": kind.encode("latin-1")}, on_field, on_file)
        # The limit is on the files, so their names and the other fields come on top.
        async for piece in _pieces(request, MAX_UPLOAD_BYTES + _MAX_FORM_BYTES, refusal):
            parser.write(piece)
        parser.finalize()
    except UsageError:
        raise
    except ValueError as error:
        raise UsageError(f"The upload cannot be read: {error}") from None
    if sum(content.seek(0, 2) for _, content in form.files) > MAX_UPLOAD_BYTES:
        raise UsageError(refusal)
    return form


async def _pieces(request: Any, limit: int, refusal: str) -> AsyncIterator[bytes]:
    stated = request.headers.get("content-length", "")
    size, message = 0, {"more_body": True}
    if stated.isdecimal() and int(stated) > limit:
        raise UsageError(refusal)
    while message.get("more_body"):
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise UsageError("The form did not arrive whole.")
        if (size := size + len(piece := message.get("body", b""))) > limit:
            raise UsageError(refusal)
        yield piece


def _text(value: bytes | None) -> str:
    return (value or b"").decode(errors="replace")
