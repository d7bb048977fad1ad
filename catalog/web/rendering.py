"""Filling in the pages' templates, and the files that the pages load."""

import hashlib
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from catalog import field_filter, narrow, tag_filter
from catalog.display import html, links, naming
from catalog.model import STATUSES
from catalog.web.forms import MAX_UPLOAD_BYTES, checksum
from catalog.web.site import Site
from catalog.web.wording import for_page

_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def render(site: Site, template: str, **values: Any) -> str:
    def asset(name: str) -> str:
        return site.url(f"/-/catalog/{name}", v=_assets_version())

    visit = site.visit
    shared = {
        **{name: getattr(site, name) for name in ("url", "paper_url", "person_url", "pdf_url")},
        **{"asset": asset, "tables_url": site.datasette.urls.database(site.database)},
        **{"name": site.database, "visit": visit, "token": visit.token, "typed": visit.typed},
        **{"done_step": None, "why_read_only": site.why_read_only},
    }
    return _environment().get_template(template).render(shared | values)


@cache
def assets() -> dict[str, tuple[str, str]]:
    """Return each static file's text and media type, by its name."""
    folder = files("catalog.web").joinpath("assets")
    texts = {file.name: file.read_text("utf-8") for file in folder.iterdir()}
    briefing = f".briefing {{{html.briefing_style()}}}"
    texts["pages.css"] = html.theme() + texts["pages.css"] + texts.pop("editing.css") + briefing
    return {
        name: (text, f"{media_type}; charset=utf-8")
        for name, text in texts.items()
        if (media_type := _MEDIA_TYPES.get(name.rpartition(".")[2]))
    }


@cache
def _assets_version() -> str:
    return hashlib.sha256(repr(sorted(assets().items())).encode()).hexdigest()[:10]


@cache
def _environment() -> Environment:
    # Not Datasette's: that one renders on the server's loop, where nothing may wait for the file.
    environment = Environment(
        loader=PackageLoader("catalog.web", "jinja"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        prose=lambda text: Markup(html.prose(str(text))),
        marked=lambda pieces: Markup(html.marked(pieces)),
        plain=html.plain,
        for_page=for_page,
        checksum=checksum,
        headline=naming.headline,
        blurb=naming.blurb,
        place=html.place,
        web_links=links.web_links,
        link_name=links.link_name,
        host=links.host,
        number="{:,}".format,
        percent="{:.1%}".format,
        papers=lambda count: f"{count:,} paper{'' if count == 1 else 's'}",
        tag_query=lambda tag: tag_filter(tag.kind, tag.name),
    )
    environment.globals.update(
        field=field_filter, narrow=narrow, statuses=STATUSES, upload_limit=MAX_UPLOAD_BYTES
    )
    return environment
