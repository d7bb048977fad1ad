"""The forms of a paper's page, of a search's results, and of the saved searches."""

from functools import partial
from typing import Any
from urllib.parse import unquote

from catalog import Catalog, NotFoundError, Paper, UsageError, narrow
from catalog.web.editing.steps import make_step, refuse_stale_status, unclear
from catalog.web.forms import Form, checksum
from catalog.web.paper import FIELDS, editable
from catalog.web.replies import parameter
from catalog.web.site import Site

_LONGEST_QUOTED = 200


async def change_paper(site: Site, request: Any, form: Form) -> str:
    key, action = unquote(request.url_vars["key"]), form.values.get("action", "")
    step = await make_step(site, partial(_change_paper, key=key, form=form.values))
    if action in ("edit", "note-remove"):
        return site.paper_url(key) + f"?done={step}" * bool(step)
    return f"{site.paper_url(key)}#{action.partition('-')[0]}"


def _change_paper(catalog: Catalog, key: str, form: dict[str, str]) -> None:
    match form:
        case {"action": "tag-add", "tag": name}:
            catalog.tag_add(name, key)
        case {"action": "tag-remove", "tag": name}:
            catalog.tag_remove(name, key, kind=form.get("kind"))
        case {"action": "status", "status": state}:
            refuse_stale_status(catalog, key, state, form)
            catalog.set_status(state or None, key)
        case {"action": "note-add", "note": text}:
            catalog.note(key, text)
        case {"action": "note-edit", "checksum": which, "note": text}:
            catalog.note_edit(key, _note_number(catalog, key, which), text)
        case {"action": "note-remove", "checksum": which}:
            catalog.note_remove(key, _note_number(catalog, key, which))
        case {"action": "edit"}:
            # A field that was left alone must not undo what someone else has changed since.
            typed = {name: form[name].replace("\r\n", "\n") for name in FIELDS if name in form}
            if changed := {n: v for n, v in typed.items() if checksum(v) != form.get(f"was-{n}")}:
                _refuse_overwriting(catalog.get(key), changed, form)
                catalog.edit(key, **changed)
        case _:
            raise unclear()


def _refuse_overwriting(paper: Paper, changed: dict[str, str], form: dict[str, str]) -> None:
    """Raise if a field was changed elsewhere since the form was shown. Sent again, it will do."""
    now = {name: editable(paper, name) for name in changed}
    if moved := [name for name in changed if checksum(now[name]) != form.get(f"was-{name}")]:
        said = "; ".join(f"{FIELDS[name]}: {now[name][:_LONGEST_QUOTED]}" for name in moved)
        raise UsageError(f"This was changed meanwhile ({said}). Save again to replace it.")


def _note_number(catalog: Catalog, key: str, which: str) -> int:
    """Find a note by its text, since on a page that is out of date its number is another's."""
    checksums = [checksum(note) for note in catalog.get(key).notes]
    if which not in checksums:
        raise NotFoundError("That note is already gone, or was changed.")
    return checksums.index(which) + 1


async def change_results(site: Site, request: Any, form: Form) -> str:
    """Mark the ticked results or all of them, or save the search."""
    shown = {name: parameter(request, name) for name in ("q", "about", "sort", "page")}

    def chosen(catalog: Catalog) -> list[str]:
        if form.values.get("which") != "all":
            if not (keys := form.all("key")):
                raise UsageError("Tick some papers first, or choose all.")
            return keys
        found = catalog.table(shown["q"], columns="key", about=shown["about"] or None)
        if str(len(found)) != form.values.get("total"):
            raise UsageError(
                "The results have changed, so nothing was marked. Look, and try again."
            )
        return [str(row["key"]) for row in found]

    def change(catalog: Catalog) -> None:
        match form.values:
            case {"action": "tag", "tag": name}:
                catalog.tag_add(name, chosen(catalog))
            case {"action": "status", "status": state}:
                catalog.set_status(state or None, chosen(catalog))
            case {"action": "save", "name": name}:
                catalog.saved_add(name, shown["q"])
            case _:
                raise unclear()

    return site.url("/search", **shown, done=await make_step(site, change))


async def change_saved(site: Site, request: Any, form: Form) -> str:
    """Lead to a saved search's new papers, which then count as seen, or remove one."""
    if unwanted := form.values.get("remove"):
        return site.url("/", done=await make_step(site, lambda each: each.saved_remove(unwanted)))
    name = form.values.get("saved", "")

    def look(catalog: Catalog) -> str:
        rows = catalog.sql("SELECT seen_up_to FROM saved_searches WHERE name = ?", [name])
        query = catalog.saved_show(name).query
        return narrow(query, f"new:>{rows[0]['seen_up_to']}")

    return site.url("/search", q=await site.threads.write(look), sort="added")
