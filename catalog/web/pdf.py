"""Serving a PDF that a paper was read from, and no other file."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from catalog import Catalog, NotFoundError
from catalog.web.download import Download
from catalog.web.recorded_files import open_recorded
from catalog.web.site import Site

# A PDF's mark stands within this many bytes of its start.
_HEADER_BYTES = 1024


async def file(site: Site, request: Any) -> Any:
    if not (named := re.fullmatch(r"(.+)/([1-9][0-9]{0,3})", request.url_vars["rest"])):
        raise NotFoundError("That is no PDF's address.")
    key, number = unquote(named[1]), int(named[2])

    def find(catalog: Catalog) -> Download:
        paper = catalog.get(key)
        if number > len(paper.files):
            raise NotFoundError("That paper was read from no such PDF.")
        location = paper.files[number - 1]
        # The response closes it. Whatever has taken the PDF's place since is not served.
        content = open_recorded(location, catalog.path)
        if content and b"%PDF-" in content.read(_HEADER_BYTES):
            return Download(content, "paper.pdf", "application/pdf", disposition="inline")
        if content:
            content.close()
        raise NotFoundError(
            f"{Path(location).name} is no longer where it was read from, or cannot be unpacked."
        )

    response = await site.threads.read(find)
    # Under the pages' own policy, a browser's viewer would not start.
    response.headers["content-security-policy"] = "frame-ancestors 'self'"
    return response
