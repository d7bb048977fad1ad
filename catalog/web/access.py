"""Who may see the pages, and who may write. Datasette checks neither for a plugin's routes."""

import hmac
import ipaddress
import json
import re
import secrets
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlsplit

from datasette import Forbidden, Response
from datasette.utils import actor_matches_allow

from catalog.web.site import Site

#: The action that a signed-in actor needs in order to write.
EDIT = "edit-catalog"
COOKIE = "catalog_csrf"

# What the pages, their queries and their downloads draw on. A query can ask about any of them, as
# `note:` does, so an actor who may not see one of these tables sees none of the pages.
_SHOWN_TABLES = (
    *("papers", "authors", "paper_authors", "appearances", "tags", "paper_tags", "links"),
    *("paper_links", "notes", "marks", "pages", "records", "sources", "saved_searches"),
)
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_COOKIE_VALUE = re.compile(rf"(?:^|;)\s*{COOKIE}=([\w-]{{16,64}})\s*(?:;|$)", re.ASCII)

App = Callable[[Any, Any, Any], Awaitable[None]]


async def ensure_may_view(site: Site, actor: Any) -> None:
    """Raise Datasette's `Forbidden` unless the actor may see the pages.

    That error lets an authentication plugin offer to sign in.
    """
    datasette, database = site.datasette, site.database
    if hasattr(datasette, "allowed"):
        from datasette.resources import DatabaseResource

        await datasette.ensure_permission(
            action="view-database", resource=DatabaseResource(database), actor=actor
        )
    else:
        await datasette.ensure_permissions(actor, [("view-database", database), "view-instance"])
    for table in _SHOWN_TABLES:
        if not await may_view_table(site, actor, table):
            raise Forbidden(
                f"These pages draw on the table '{table}', which you may not see. "
                f"Sign in, or browse the other tables at {datasette.urls.database(database)}."
            )


async def may_view_table(site: Site, actor: Any, table: str) -> bool:
    datasette = site.datasette
    if hasattr(datasette, "allowed"):
        from datasette.resources import TableResource

        resource = TableResource(site.database, table)
        return bool(await datasette.allowed(action="view-table", resource=resource, actor=actor))
    named = (site.database, table)
    return bool(await datasette.permission_allowed(actor, "view-table", named, default=True))


async def may_write(site: Site, request: Any) -> bool:
    if not site.is_mutable:
        return False
    if site.settings.needs_no_sign_in and _is_from_this_machine(request):
        return True
    datasette, actor = site.datasette, request.actor
    if not actor:
        return False
    if hasattr(datasette, "allowed"):
        from datasette.resources import DatabaseResource

        resource = DatabaseResource(site.database)
        return bool(await datasette.allowed(action=EDIT, resource=resource, actor=actor))
    default = is_editor(site, actor)
    return bool(await datasette.permission_allowed(actor, EDIT, site.database, default=default))


def is_editor(site: Site, actor: Any) -> bool:
    editors = {"id": "root"} if site.settings.editors is None else site.settings.editors
    return bool(actor and actor_matches_allow(actor, editors))


def for_loopback_only(app: App) -> App:
    """Refuse other Hosts: any site can point its own name at 127.0.0.1, and then read notes."""

    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        host = dict(scope.get("headers", ())).get(b"host", b"").decode("latin-1")
        if scope["type"] != "http" or _names_loopback(host):
            await app(scope, receive, send)
            return
        message = (
            "This server answers only as localhost or 127.0.0.1. "
            "To reach it by another name, start it with --host.\n"
        )
        await Response.text(message, status=403).asgi_send(send)

    return guarded


def browser_secret(request: Any) -> str:
    """Return the value of this browser's cookie, or a new one."""
    # Not `request.cookies`, which is empty if another program on localhost has set an odd one.
    found = _COOKIE_VALUE.search(request.headers.get("cookie", ""))
    return found[1] if found else secrets.token_urlsafe(24)


def csrf_token(site: Site, request: Any, secret: str) -> str:
    """Return the token that a form must send back. It holds for one browser and one actor."""
    actor = json.dumps((request.actor or {}).get("id"), default=str)
    return str(site.datasette.sign([secret, actor], COOKIE)).rpartition(".")[2]


def has_token(site: Site, request: Any, token: str) -> bool:
    expected = csrf_token(site, request, browser_secret(request))
    return hmac.compare_digest(token.encode(), expected.encode())


def _is_from_this_machine(request: Any) -> bool:
    headers = request.headers
    client, _ = request.scope.get("client") or ("", 0)
    return (
        _names_loopback(headers.get("host", ""))
        and _is_loopback(client)
        and not any(name in headers for name in _PROXY_HEADERS)
    )


def _names_loopback(host_header: str) -> bool:
    found = re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9.]+))(?::[0-9]+)?", host_header.lower())
    return found is not None and (found[2] == "localhost" or _is_loopback(found[1] or found[2]))


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False


def is_same_origin(request: Any) -> bool:
    """Check the request's origin. The token is not enough: a host's ports share its cookies."""
    headers = request.headers
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] in ("same-origin", "none")
    try:
        return "origin" not in headers or urlsplit(headers["origin"]).netloc == request.host
    except ValueError:
        return False
