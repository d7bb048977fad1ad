"""The catalog that one Datasette shows: its settings, its addresses, and the way to its file."""

import copy
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, urlencode

import msgspec
from datasette.utils import StartupError

from catalog import Catalog, DatabaseError
from catalog.web.descriptions import Descriptions
from catalog.web.served_file import ServedFile
from catalog.web.threads import Threads

#: The first parts of our addresses. Datasette would put a database of such a name there too.
_RESERVED_ROUTES = ("search", "download", "paper", "topics", "trends", "map")


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What can stand under `plugins: catalog:` in Datasette's configuration."""

    #: The database's name. Default: the first one that is a catalog.
    database: str | None = None
    #: The server listens on a loopback address only.
    local: bool = False
    #: An allow block: the signed-in actors who may write. Default: root, and anyone local.
    editors: dict[str, Any] | bool | None = None

    @property
    def needs_no_sign_in(self) -> bool:
        return self.local and self.editors is None


@dataclass
class Visit:
    """What a page needs to know of the one request that it answers."""

    #: Its path and query within the site, and its whole address, both without `done`.
    path: str = "/"
    address: str = ""
    #: What its forms send back. It is empty unless the visitor may write.
    token: str = ""
    #: The id of whoever is signed in.
    actor: str | None = None
    #: The id of a step that was just made, which the page offers to take back.
    done: str = ""
    #: Why a form that was sent did nothing, and what was typed into it.
    failure: str | None = None
    typed: dict[str, str] = field(default_factory=dict)
    ticked: list[str] = field(default_factory=list)


class Site:
    def __init__(self, datasette: Any, database: Any, settings: Settings) -> None:
        self.datasette = datasette
        self.settings = settings
        self.database: str = database.name
        self.is_mutable: bool = database.is_mutable
        self.file = ServedFile(Path(database.path), is_mutable=self.is_mutable)
        self.file.lend_to(database)
        self.threads = Threads(self.file)
        self.descriptions = Descriptions()
        self.visit = Visit()
        self._base: str = datasette.setting("base_url").rstrip("/")
        if database.route in _RESERVED_ROUTES:
            database.route += "-tables"

    def for_visit(self, request: Any, token: str) -> "Site":
        """Return a copy for one request, which shares all but its `visit`."""
        site, raw = copy.copy(self), request.scope.get("raw_path") or b"/"
        path = (
            f"{self.path_in_site(raw.decode('latin-1').partition('?')[0])}?{request.query_string}"
        )
        address = self.own_address(path)
        actor = str(request.actor.get("id")) if request.actor else None
        site.visit = Visit(
            self.path_in_site(address), address, token, actor, request.args.get("done", "")
        )
        return site

    def path_in_site(self, path: str) -> str:
        return path.removeprefix(self._base) if path.startswith(f"{self._base}/") else path

    def own_address(self, given: str, done: int | None = None) -> str:
        """Return the address for a path and a query, which cannot lead to another site."""
        path, _, query = given.partition("?")
        kept = parse_qs(query) | {"done": done}
        return self.url("/" + quote(path.lstrip("/"), safe="/%"), **kept)

    def url(self, path: str, /, **parameters: object) -> str:
        """Return the address of one of our pages. Empty parameters are left out."""
        query = urlencode({name: value for name, value in parameters.items() if value}, doseq=True)
        return f"{self._base}{path}?{query}" if query else f"{self._base}{path}"

    def paper_url(self, key: str) -> str:
        return self.url(f"/paper/{quote(key or '', safe='')}")

    async def _admits_strangers(self) -> bool:
        """Tell whether the pages answer a visitor who is not signed in.

        It asks for one, since any plugin may refuse. This is the address that takes least work.
        """
        response = await self.datasette.client.get("/-/pdf/")
        return not (response.is_redirect or response.status_code in (401, 403))

    def why_read_only(self) -> str:
        """Tell a visitor who may not write what they can do about it."""
        if self._nobody_writes:
            return "This catalog is read-only here."
        if self.visit.actor is None:
            return "This catalog is read-only here until you sign in as one of its editors."
        return "This catalog is read-only here, since you are not one of its editors."

    @property
    def _nobody_writes(self) -> bool:
        return not self.is_mutable or self.settings.editors in (False, {})

    async def who_writes(self) -> str:
        """Say who can write, for the person who starts the server."""
        editors = self.settings.editors
        if self._nobody_writes:
            return "Nobody can write."
        if self.settings.needs_no_sign_in and await self._admits_strangers():
            return "Anyone on this machine can write."
        if self.settings.needs_no_sign_in:
            return "The pages need a sign-in. Whoever may see them, notes included, can write."
        if editors is None:
            return "Only root can write, after signing in. See --root."
        named = "" if editors is True else f" as one of the editors: {json.dumps(editors)}"
        return f"Writing needs a sign-in{named}."

    def person_url(self, name: str) -> str:
        return self.url(f"/-/person/{quote(name, safe='')}")

    def pdf_url(self, key: str, number: int = 1, page: int | None = None) -> str:
        return self.url(f"/-/pdf/{quote(key, safe='')}/{number}") + f"#page={page}" * bool(page)


def find_site(datasette: Any, configuration: object) -> Site | None:
    settings = _settings(configuration)
    for name, database in datasette.databases.items():
        if database.path and settings.database in (None, name) and _is_catalog(database.path):
            # Datasette also lets a plugin's settings stand under a database.
            own = datasette.plugin_config("catalog", database=name, fallback=False)
            if (editors := _settings(own or {}).editors) is not None:
                settings = msgspec.structs.replace(settings, editors=editors)
            return Site(datasette, database, settings)
    return None


def _settings(configuration: object) -> Settings:
    try:
        return msgspec.convert(configuration, Settings)
    except msgspec.ValidationError as error:
        raise StartupError(f"The catalog plugin's settings cannot be read: {error}.") from None


def _is_catalog(path: str) -> bool:
    try:
        with Catalog(path) as catalog:
            catalog.search(limit=0)
    except DatabaseError:
        return False
    return True
