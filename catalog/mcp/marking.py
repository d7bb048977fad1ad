"""The tools that mark papers. A tool's docstring is what an assistant is told about it."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from catalog import Catalog
from catalog.mcp.arguments import Keys

# A few pages. A longer note is an assistant that has lost its way.
_NOTE_CHARACTERS = 20_000
_NAME_CHARACTERS = 200


class Marked(BaseModel):
    step: int | None = Field(description="The step's id in the history. Null if nothing changed.")
    keys: list[str] = Field(description="The papers that were meant.")
    message: str


def add_tag(
    catalog: Catalog,
    keys: Keys,
    name: Annotated[str, Field(max_length=_NAME_CHARACTERS, description="A new or existing tag.")],
) -> Marked:
    """Give papers one of the user's own tags, which mytag: finds. This is one undoable step."""
    catalog.tag_add(name, keys)
    return _marked(catalog, keys)


def add_note(
    catalog: Catalog,
    keys: Keys,
    text: Annotated[str, Field(max_length=_NOTE_CHARACTERS, description="The note.")],
) -> Marked:
    """Add a note to papers, beside the user's own notes. This is one undoable step."""
    catalog.note(keys, text)
    return _marked(catalog, keys)


def set_status(
    catalog: Catalog,
    keys: Keys,
    status: Annotated[
        Literal["to-read", "reading", "read", "excluded", "none"],
        Field(description='The new status. "none" clears it.'),
    ],
    reason: Annotated[
        str | None, Field(max_length=_NOTE_CHARACTERS, description='Why, for "excluded" only.')
    ] = None,
) -> Marked:
    """Set papers' reading status, in place of any that they have. This is one undoable step."""
    catalog.set_status(None if status == "none" else status, keys, reason=reason or None)
    return _marked(catalog, keys)


def _marked(catalog: Catalog, keys: list[str]) -> Marked:
    step = catalog._last_step()  # noqa: SLF001
    done = f"Done as step {step}. The user can take it back with: catalog undo {step}"
    return Marked(
        step=step,
        keys=list(dict.fromkeys(catalog.get(key).key for key in keys)),
        message=done if step else "They had that already, so nothing changed.",
    )
