"""The page for pasting abstracts and dropping files, which shows what they hold first."""

import asyncio
import io
import secrets
from collections.abc import Awaitable
from typing import Any

from catalog import Catalog, CatalogError, NotFoundError, UsageError
from catalog.web.editing.steps import make_step
from catalog.web.editing.uploads import Upload
from catalog.web.forms import Form
from catalog.web.replies import parameter, reply
from catalog.web.site import Site
from catalog.web.wording import for_page

#: Past this many, the oldest upload that is not being read is dropped with its files.
_MOST_HELD = 8
#: Most uploads are read within this time, and then no page of progress is shown.
_PATIENCE_SECONDS = 2

# By a name that only its sender knows.
_uploads: dict[str, Upload] = {}
_tasks: set[asyncio.Task[None]] = set()


async def page(site: Site, request: Any) -> Any:
    name = parameter(request, "upload")
    upload = _held(name) if name else None
    if upload and (upload.is_dropped or (upload.failure and not upload.stage)):
        site.visit.typed, site.visit.failure, upload = upload.typed, upload.failure, None

    def gather(catalog: Catalog) -> dict[str, Any]:
        made = upload and upload.step
        steps = catalog.history() if made else []
        return {"step": next((step for step in steps if step.id == made), None)}

    return await reply(site, "add.html", gather, upload=upload)


async def change(site: Site, request: Any, form: Form) -> str:
    if not (name := parameter(request, "upload")):
        upload = await asyncio.to_thread(_from_form, form)
        for old in [key for key, each in _uploads.items() if not each.stage][:-_MOST_HELD]:
            del _uploads[old]
        _uploads[name := secrets.token_urlsafe(12)] = upload
        await _start(upload, site.threads.read_slowly(lambda catalog: upload.preview()))
    elif (upload := _held(name)).stage or upload.is_kept or upload.is_dropped:
        pass  # The button was pressed twice.
    elif form.values.get("action") == "keep":
        upload.is_kept, upload.stage = True, ("Waiting to write", 0, None)
        await _start(upload, _keep(site, upload))
    else:
        upload.drop()
    return site.url("/-/add", upload=name)


def _held(name: str) -> Upload:
    if name not in _uploads:
        raise NotFoundError("That upload is no longer held. The history shows whether it was kept.")
    return _uploads[name]


def _from_form(form: Form) -> Upload:
    typed = {name: form.values.get(name, "").strip() for name in ("text", "venue", "year", "tag")}
    text, venue, year, tag = typed.values()
    if not (text or form.files):
        raise UsageError("Paste some text, or choose a file.")
    if year and not (year.isdecimal() and len(year) == len("2025")):
        raise UsageError("Write the year with four digits, as in 2025.")
    options = {"venue": venue or None, "year": int(year) if year else None}
    upload = Upload(options | {"tags": [tag] * bool(tag)}, typed, form.values.get("held", ""))
    for name, content in form.files:
        upload.add(name, content)
    if text:
        upload.add("pasted.txt", io.BytesIO(text.replace("\r\n", "\n").encode()))
    return upload


async def _keep(site: Site, upload: Upload) -> None:
    upload.step = await make_step(site, upload.keep)


async def _start(upload: Upload, work: Awaitable[None]) -> None:
    """Do some work in the background, and wait for it a little."""

    async def run() -> None:
        upload.failure = "It failed for a reason that the server's log gives."
        try:
            await work
            upload.failure = None
        except CatalogError as error:
            upload.failure = for_page(str(error))
        finally:
            upload.stage = None

    _tasks.add(task := asyncio.create_task(run()))
    task.add_done_callback(_tasks.discard)
    await asyncio.wait([task], timeout=_PATIENCE_SECONDS)
