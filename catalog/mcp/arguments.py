"""The types of the arguments that several tools take."""

from typing import Annotated

from pydantic import Field

_MOST_KEYS = 100
# Far past what a conversation can read. Everything before an offset is worked out again.
_HIGHEST_OFFSET = 1_000_000

Keys = Annotated[list[str], Field(min_length=1, max_length=_MOST_KEYS, description="Papers' keys.")]
Selection = Annotated[
    str, Field(description="Only the papers that match this `search` query. Empty means all.")
]
Limit = Annotated[int, Field(ge=1, le=50, description="The most to list.")]
Offset = Annotated[
    int, Field(ge=0, le=_HIGHEST_OFFSET, description="Where to go on, as a cut answer says.")
]
