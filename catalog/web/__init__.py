"""The Datasette plugin's hooks, for both 0.65 and 1.0.

Every Datasette in the environment loads this module. Unless that Datasette's configuration names
the plugin, it does no more than label the untitled papers of a catalog.
"""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from datasette import hookimpl

if TYPE_CHECKING:
    from catalog.web.site import Site

_Hook = TypeVar("_Hook", bound=Callable[..., Any])
# Optional, because each of the two versions lacks some of these hooks.
_hook = cast(Callable[[_Hook], _Hook], hookimpl(optionalhook=True))


def _site(datasette: Any) -> "Site | None":
    if not hasattr(datasette, "_catalog_site"):
        # Set first, since reading the configuration on 0.65 calls `get_metadata` below.
        datasette._catalog_site = None
        if (settings := datasette.plugin_config("catalog")) is not None:
            from catalog.web.site import find_site

            datasette._catalog_site = find_site(datasette, settings)
    return cast("Site | None", datasette._catalog_site)


@_hook
def register_routes(datasette: Any) -> list[tuple[str, Any]]:
    if not (site := _site(datasette)):
        return []
    from catalog.web.routes import routes

    return routes(site)


@_hook
def asgi_wrapper(datasette: Any) -> Callable[[Any], Any]:
    if not (site := _site(datasette)):
        return lambda app: app
    from catalog.web.access import for_loopback_only
    from catalog.web.holding import holding_the_file

    def wrap(app: Any) -> Any:
        app = holding_the_file(site, app)
        return for_loopback_only(app) if site.settings.local else app

    return wrap


@_hook
def menu_links(datasette: Any) -> list[dict[str, str]]:
    site = _site(datasette)
    return [{"href": site.url("/search"), "label": "Search papers"}] if site else []


@_hook
def render_cell(value: Any, column: str, table: str | None, database: str, datasette: Any) -> Any:
    site = _site(datasette)
    if not site or database != site.database or not site.descriptions.is_key(table, column):
        return None
    from markupsafe import Markup

    link = Markup('<a href="{}">{}</a>')
    return link.format(site.paper_url(value), value) if isinstance(value, str) else None


@_hook
async def startup(datasette: Any) -> None:
    from catalog.web.labels import label_untitled_papers

    site = _site(datasette)
    await label_untitled_papers(datasette)
    if site and hasattr(datasette, "set_resource_metadata"):  # Datasette 1.0
        await site.descriptions.register(datasette, site.database)


@_hook
def filters_from_request(request: Any, database: str, datasette: Any) -> Any:
    if not (site := _site(datasette)) or database != site.database:
        return None
    from catalog.web.note_copies import refuse_joins

    return lambda: refuse_joins(site, request)


# Datasette 0.65


@_hook
async def permission_allowed(datasette: Any, actor: Any, action: str, resource: Any) -> bool | None:
    if not (site := _site(datasette)):
        return None
    from catalog.web.note_copies import is_closed

    return False if await is_closed(site, actor, action, resource) else None


@_hook
def get_metadata(datasette: Any, key: str | None) -> dict[str, Any]:
    # Each permission check asks too, with other keys, and copies the whole answer.
    site = getattr(datasette, "_catalog_site", None) if key in (None, "databases") else None
    return {"databases": {site.database: site.descriptions.metadata}} if site else {}


@_hook
def canned_queries(datasette: Any, database: str) -> dict[str, Any]:
    if not (site := _site(datasette)) or database != site.database:
        return {}
    own = datasette.metadata("queries", database=database, fallback=False) or {}
    return {name: dict(q) for name, q in site.descriptions.queries.items() if name not in own}


@_hook
def skip_csrf(datasette: Any, scope: dict[str, Any]) -> bool:
    # Our forms have a token of their own, since Datasette's is not always asked for.
    if not (site := _site(datasette)):
        return False
    from catalog.web.routes import FORMS

    return any(re.match(pattern, site.path_in_site(scope["path"])) for pattern in FORMS)


# Datasette 1.0


@_hook
def register_actions(datasette: Any) -> list[Any]:
    if not _site(datasette):
        return []
    from datasette.permissions import Action
    from datasette.resources import DatabaseResource

    from catalog.web.access import EDIT

    description = "Change a catalog's tags, notes and reading status"
    return [Action(name=EDIT, description=description, resource_class=DatabaseResource)]


@_hook
def permission_resources_sql(datasette: Any, actor: dict[str, Any] | None, action: str) -> Any:
    if not (site := _site(datasette)):
        return None
    from datasette.permissions import PermissionSQL

    from catalog.web.access import EDIT, is_editor
    from catalog.web.note_copies import denials

    if action != EDIT:
        return denials(site, actor, action)
    is_allowed = is_editor(site, actor)
    return PermissionSQL.allow(reason="one of the catalog's editors") if is_allowed else None
