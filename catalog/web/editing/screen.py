"""The page that screens a query's matches, the likeliest first."""

from typing import Any

from markupsafe import Markup

from catalog import Catalog, NotFoundError, Paper
from catalog.deciding.screening import advice_text, only_skipped_matter
from catalog.model import STATUSES
from catalog.web.editing.steps import make_step, refuse_stale_status, unclear
from catalog.web.forms import Form
from catalog.web.replies import parameter, reply
from catalog.web.site import Site

_MISSED = 5


async def page(site: Site, request: Any) -> Any:
    query = parameter(request, "q")

    def gather(catalog: Catalog) -> dict[str, Any]:
        screening, report = catalog.screen(query, sort="likely"), catalog.screen_report(query)
        keys, advice = screening.keys, screening.stopping
        keys = keys[-screening.skipped :] if only_skipped_matter(screening) else keys
        is_done = report.kept and (not keys or (advice and advice.can_stop))
        return {
            "paper": _refused(site, catalog) or (catalog.get(keys[0]) if keys else None),
            "results": catalog.search(query, limit=0),
            "report": report,
            "diagram": Markup(catalog.screen_report_svg(report)),
            "advice": advice and advice_text(advice),
            "missed": catalog.screen_missed(query, limit=_MISSED) if is_done else None,
        }

    return await reply(site, "screen.html", gather, q=query)


def _refused(site: Site, catalog: Catalog) -> Paper | None:
    """Return the paper whose decision was just refused, so that it can be decided again."""
    try:
        return catalog.get(key) if (key := site.visit.typed.get("paper")) else None
    except NotFoundError:
        return None


async def change(site: Site, request: Any, form: Form) -> str:
    query = parameter(request, "q")

    def work(catalog: Catalog) -> None:
        key, state = form.values.get("paper"), form.values.get("status", "")
        if not key or state not in (*STATUSES, "skipped"):
            raise unclear()
        if state != "skipped":
            refuse_stale_status(catalog, key, state, form.values)
        reason = form.values.get("reason", "").strip() or None
        if reason and state != "excluded":
            # Only an exclusion has a reason. The note comes first, so that Undo is the decision's.
            catalog.note(key, reason)
            reason = None
        if state == "skipped":
            catalog.screen_skip(query, key)
        else:
            catalog.screen_decide(query, key, state, reason=reason)

    return site.url("/-/screen", q=query, done=await make_step(site, work))
