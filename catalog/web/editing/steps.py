"""Making a change for a form, and offering on the next page to take it back."""

from collections.abc import Callable

from catalog import Catalog, UsageError
from catalog.web.site import Site


async def make_step(site: Site, work: Callable[[Catalog], object]) -> int | None:
    """Do some work, and return the id of the step that it made, if it changed anything."""

    def stepped(catalog: Catalog) -> int | None:
        before = catalog.history(limit=1)
        work(catalog)
        after = catalog.history(limit=1)
        return after[0].id if after and after != before else None

    return await site.threads.write(stepped)


def unclear() -> UsageError:
    return UsageError("The form does not say what to change.")


def refuse_stale_status(catalog: Catalog, key: str, state: str, form: dict[str, str]) -> None:
    """Raise if this would replace a status that was set since the form was shown."""
    now = catalog.get(key).status or ""
    if now and now not in (form.get("was", now), state):
        raise UsageError(
            f"This paper was marked “{now}” meanwhile, so nothing was changed. "
            "Decide again to replace that."
        )
