"""Holding the catalog's file for the time of each request, Datasette's own included."""

import asyncio
from typing import Any

from catalog import DatabaseError
from catalog.web.access import App
from catalog.web.replies import failure
from catalog.web.served_file import Interruption
from catalog.web.site import Site

#: These need no catalog, and the page that says why there is none needs them.
_STATIC = ("/-/catalog/", "/-/static/")


def holding_the_file(site: Site, app: App) -> App:
    async def holding(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http" or site.path_in_site(scope["path"]).startswith(_STATIC):
            await app(scope, receive, send)
            return
        try:
            await asyncio.to_thread(site.file.hold)
        except DatabaseError as error:
            await failure(site, error).asgi_send(send)
            return
        is_held, is_answering = True, False

        def release() -> None:
            # Not in a thread: a server that is stopping would cancel the wait, and the answer too.
            nonlocal is_held
            if is_held:
                is_held = False
                site.file.release()

        async def send_when_closed(message: dict[str, Any]) -> None:
            nonlocal is_answering
            is_answering = True
            # Whoever has the whole answer may replace the file at once.
            if message["type"] == "http.response.body" and not message.get("more_body"):
                release()
            await send(message)

        try:
            await app(scope, receive, send_when_closed)
        except Interruption as interruption:
            if not is_answering:
                await failure(site, interruption.args[0]).asgi_send(send_when_closed)
        finally:
            release()

    return holding
