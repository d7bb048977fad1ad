"""Downloading a search's result as a file, in any export format."""

import asyncio
import re
import tempfile
from typing import Any, BinaryIO, cast

from datasette import Response

from catalog import Catalog, Grouping, Sort
from catalog.web.replies import number, parameter
from catalog.web.site import Site

_CHUNK_BYTES = 1 << 20
_LONGEST_NAME = 60


async def file(site: Site, request: Any) -> Any:
    query, about, sort = (parameter(request, name) for name in ("q", "about", "sort"))

    def export(catalog: Catalog) -> Download:
        # It is written whole before it is sent, so that a failure is a page and never half a file.
        # The response closes it, and Python does if there is none.
        output = cast(BinaryIO, tempfile.TemporaryFile())  # noqa: SIM115
        exported = catalog.export(
            query,
            output=output,
            format=parameter(request, "format") or "bibtex",
            about=about or None,
            limit=number(request, "limit"),
            group_by=cast(Grouping, parameter(request, "group_by")) or None,
            theme_count=number(request, "count"),
            sort=cast(Sort, sort) or None,
        )
        format = next(each for each in catalog.export_formats() if each.name == exported.format)
        stem = "-".join(re.findall("[a-z0-9]+", f"{query} {about}".lower()))[:_LONGEST_NAME]
        media_type = format.media_type + ("" if format.binary else "; charset=utf-8")
        return Download(output, (stem.rstrip("-") or "papers") + format.extension, media_type)

    return await site.threads.read_slowly(export)


class Download(Response):  # type: ignore[misc]
    """Sends a file piece by piece, since an export can be hundreds of megabytes."""

    def __init__(
        self, content: BinaryIO, name: str, media_type: str, disposition: str = "attachment"
    ) -> None:
        headers = {
            "content-type": media_type,
            "content-length": str(content.seek(0, 2)),
            "content-disposition": f'{disposition}; filename="{name}"',
        }
        super().__init__(headers=headers, content_type=media_type)
        self._content = content

    async def asgi_send(self, send: Any) -> None:
        headers = [(name.encode(), value.encode()) for name, value in self.headers.items()]
        with self._content as content:
            content.seek(0)
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            left = int(self.headers["content-length"])
            while True:
                chunk = await asyncio.to_thread(content.read, min(left, _CHUNK_BYTES))
                left = left - len(chunk) if chunk else 0
                await send({"type": "http.response.body", "body": chunk, "more_body": bool(left)})
                if not left:
                    return
