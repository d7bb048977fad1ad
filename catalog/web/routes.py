"""Which address shows which page and takes which forms, and what every one checks and sends."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import Any

from datasette import NotFound, Response

from catalog import CatalogError
from catalog.web import access, browse, download, overviews, paper, pdf, search_page
from catalog.web.editing import add, history, marks, review, screen
from catalog.web.forms import Form, read_form
from catalog.web.rendering import assets
from catalog.web.replies import failure, refusal, status_of
from catalog.web.site import Site
from catalog.web.wording import for_page

_View = Callable[[Site, Any], Awaitable[Any]]
#: Does what a form asks, and returns the address to go on to.
_Change = Callable[[Site, Any, Form], Awaitable[str]]

# These back up the escaping: no script but ours runs, and nothing loads from elsewhere.
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "private, no-cache",
}
_READ_METHODS = ("GET", "HEAD")

#: The pages that take forms. They check a token of their own.
FORMS: dict[str, tuple[_View, _Change]] = {
    r"^/$": (browse.home, marks.change_saved),
    r"^/search$": (search_page.page, marks.change_results),
    r"^/paper/(?P<key>.+)$": (paper.page, marks.change_paper),
    r"^/-/add$": (add.page, add.change),
    r"^/-/review$": (review.page, review.change),
    r"^/-/screen$": (screen.page, screen.change),
    r"^/-/history$": (history.page, history.change),
}
_OTHERS: dict[str, _View] = {
    r"^/download$": download.file,
    r"^/topics$": browse.topics,
    r"^/trends$": browse.trends,
    r"^/map$": browse.map_page,
    r"^/map\.json$": browse.map_points,
    r"^/-/themes$": overviews.themes,
    r"^/-/person/(?P<name>.+)$": overviews.person,
    r"^/-/pdf/(?P<rest>.*)$": pdf.file,
}
_FOR_WRITERS = (add.page, review.page, screen.page, history.page)


def routes(site: Site) -> list[tuple[str, Any]]:
    return [
        *((pattern, _guarded(site, *both)) for pattern, both in FORMS.items()),
        *((pattern, _guarded(site, view, None)) for pattern, view in _OTHERS.items()),
        (r"^/-/catalog/(?P<name>[^/]+)$", _asset),
    ]


def _guarded(shared: Site, view: _View, change: _Change | None) -> Any:
    methods = (*_READ_METHODS, "POST") if change else _READ_METHODS

    async def guarded(request: Any) -> Any:
        await access.ensure_may_view(shared, request.actor)
        if request.method not in methods:
            return Response.text("Method not allowed.", 405, {"allow": ", ".join(methods)})
        secret, writes = access.browser_secret(request), await access.may_write(shared, request)
        site = shared.for_visit(request, access.csrf_token(shared, request, secret) * writes)
        try:
            if change and request.method == "POST":
                response = await _submit(site, request, view, change)
            elif view in _FOR_WRITERS and not writes:
                response = refusal(
                    site, 403, f"{site.why_read_only()} This page is for changing it."
                )
            else:
                response = await view(site, request)
        except CatalogError as error:
            response = failure(site, error)
        response.headers = _HEADERS | response.headers
        if writes:
            response.set_cookie(access.COOKIE, secret, httponly=True, samesite="lax")
        return response

    return guarded


async def _submit(site: Site, request: Any, view: _View, change: _Change) -> Any:
    """Do what a form asks, or else show its page again with the reason and what was typed."""
    if not site.visit.token:
        return refusal(site, 403, f"{site.why_read_only()} Nothing was changed.")
    if not access.is_same_origin(request):
        return refusal(site, 403, "The form came from another site, so nothing was changed.")
    form = await read_form(request)
    site.visit.typed, site.visit.ticked = form.values, form.all("key")
    site.visit.failure, status = "The page was out of date, so nothing was changed. Try again.", 403
    if access.has_token(site, request, form.values.get("csrftoken", "")):
        try:
            return _saved(form, await change(site, request, form))
        except CatalogError as error:
            site.visit.failure, status = for_page(str(error)), status_of(error)
        except asyncio.CancelledError:
            site.visit.failure = None
            return refusal(site, 503, "The server was stopped while this waited to be saved.")
    response = await view(site, request)
    response.status = status
    return response


def _saved(form: Form, address: str) -> Any:
    """Lead to the next page, and tell its script which form was saved, so that its drafts go."""
    response = Response.redirect(address, 303)
    if re.fullmatch("[a-z0-9]{1,32}", sent := form.values.get("sent", "")):
        response.set_cookie("catalog_saved", sent, samesite="lax")
    return response


async def _asset(request: Any) -> Any:
    if not (found := assets().get(request.url_vars["name"])):
        raise NotFound("There is no such file.")
    # The address holds a checksum, so a browser can keep it.
    headers = {"cache-control": "max-age=31536000, immutable"}
    return Response(found[0], headers=headers, content_type=found[1])
