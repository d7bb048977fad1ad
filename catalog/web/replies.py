"""Making a page's response, also when the Catalog refuses."""

import re
from collections.abc import Callable
from typing import Any

from datasette import Response

from catalog import Catalog, CatalogError, DatabaseError, NotFoundError, Step, UsageError
from catalog.display.html import plain
from catalog.web.rendering import render
from catalog.web.site import Site
from catalog.web.wording import for_page

#: A page offers to take back a step only while it is among this many latest.
_RECENT_STEPS = 20
_LONGEST_LABEL = 60
#: What undoing an ingest does to a paper that a person has marked.
_STAYED = "record kept without its source"


async def reply(
    site: Site, template: str, gather: Callable[[Catalog], dict[str, Any]], **form: Any
) -> Any:
    """Render a page with what `gather` finds, or with its `form` values and a usage error."""

    def work(catalog: Catalog) -> Any:
        recent = (
            catalog.history(limit=_RECENT_STEPS) if site.visit.done and site.visit.token else []
        )
        done = next((step for step in recent if str(step.id) == site.visit.done), None)
        changes = catalog.changes(done.id) if done and done.undoes else []
        shared: dict[str, Any] = {
            "done_step": done,
            "stayed": [each for each in changes if each.what == _STAYED],
        }
        shared["done_summary"] = done and _summary(catalog, done)
        try:
            found = gather(catalog)
        except UsageError as error:
            return Response.html(render(site, template, error=for_page(str(error)), **form), 400)
        return Response.html(render(site, template, error=None, **shared, **form, **found))

    return await site.threads.read(work)


def _summary(catalog: Catalog, step: Step) -> str:
    """Say what a step did. An answer of the review names its papers, and not their keys."""
    if step.kind not in ("merge", "split"):
        return step.summary
    try:
        labels = [plain(catalog.get(key).label or key) for key in step.summary.split()[1:]]
    except NotFoundError:
        return step.summary
    first, *others = (f"“{_shortened(label)}”" for label in labels)
    if step.kind == "merge":
        return f"{first} is now one paper"
    return f"{first} is kept apart from {', '.join(others)}" if others else step.summary


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[:_LONGEST_LABEL].rstrip()}…"


def failure(site: Site, error: CatalogError) -> Any:
    return refusal(site, status_of(error), for_page(str(error)))


def status_of(error: CatalogError) -> int:
    if isinstance(error, NotFoundError):
        return 404
    return 503 if isinstance(error, DatabaseError) else 400


def refusal(site: Site, status: int, reason: str, *, restorable: str | None = None) -> Any:
    """Return a page that says why not, with what the person typed for them to copy.

    It offers to restore the paper whose key is `restorable`.
    """
    typed = next(filter(None, map(site.visit.typed.get, ("note", "text", "reason", "tag"))), "")
    values = {"status": status, "error": reason, "typed": typed, "restorable": restorable}
    page = render(site, "refusal.html", **values)
    return Response.html(page, status)


def parameter(request: Any, name: str) -> str:
    return str(request.args.get(name, "")).strip()


def number(request: Any, name: str) -> int | None:
    """Return a parameter that counts from 1, or None if it is not given."""
    typed = parameter(request, name)
    if typed and not re.fullmatch("[1-9][0-9]{0,8}", typed):
        raise UsageError(f"In the address, {name} is a number from 1 up.")
    return int(typed) if typed else None
