"""The items of a Zotero database, each with what hangs on it. What is in the bin is left out."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from catalog.readers.libraries.zotero_notes import highlight_text, note_text

_AUTOMATIC_TAG = 1
_LINKED_URL = 3


@dataclass
class Item:
    #: Zotero's key for it, after its group's number if it has one.
    key: str
    type: str
    #: The fields by their base names: a thesis's "university" is its "publisher".
    fields: dict[str, str] = field(default_factory=dict)
    #: (role, given name, family name, whether the name is one field). The main role is "author".
    creators: list[tuple[str, str, str, bool]] = field(default_factory=list)
    #: Its hand-made tags, its collections and its group.
    own_tags: list[str] = field(default_factory=list)
    automatic_tags: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: The key and the stored path of each PDF, oldest first.
    pdfs: list[tuple[str, str]] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)
    #: The keys of items merged into it, and of its PDFs, which once may have stood alone.
    replaces: list[str] = field(default_factory=list)


def top_items(sql: sqlite3.Connection) -> list[Item]:
    """Return the items that belong to no other, from one's own library and groups but no feed."""
    return _Library(sql).read()


class _Library:
    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql
        self._tables = {name for (name,) in sql.execute("SELECT name FROM sqlite_master")}
        self._items: dict[int, Item] = {}
        #: For each note and attachment, the top item that it belongs to, which may be itself.
        self._tops: dict[int, Item] = {}

    def read(self) -> list[Item]:
        self._read_items()
        self._read_fields()
        self._read_creators()
        self._read_tags()
        self._read_collections()
        self._read_merges()
        children = {*self._read_attachments(), *self._read_notes(), *self._read_highlights()}
        return [item for number, item in self._items.items() if number not in children]

    def _rows(self, query: str) -> Iterator[tuple[Item, list[str]]]:
        """Yield the rows of a query whose first column is an item that is not in the bin."""
        for number, *values in self._sql.execute(query):
            if item := self._items.get(number):
                yield item, values

    def _read_items(self) -> None:
        for number, key, type, group, name in self._sql.execute(
            "SELECT itemID, key, typeName, groupID, groups.name FROM items"
            " JOIN itemTypesCombined USING (itemTypeID) LEFT JOIN groups USING (libraryID)"
            " WHERE itemID NOT IN (SELECT itemID FROM deletedItems)"
            " AND libraryID NOT IN (SELECT libraryID FROM libraries WHERE type = 'feed')"
            " ORDER BY itemID"
        ):
            self._items[number] = Item(f"{group}/{key}" if group else key, type)
            self._items[number].own_tags += [name] if group else []

    def _read_fields(self) -> None:
        for item, (name, value) in self._rows(
            "SELECT itemID, fieldName, CAST(value AS TEXT) FROM itemData d"
            " JOIN items USING (itemID) JOIN itemDataValues USING (valueID)"
            " LEFT JOIN baseFieldMappingsCombined b USING (itemTypeID, fieldID)"
            " JOIN fieldsCombined f ON f.fieldID = coalesce(baseFieldID, d.fieldID)"
            " WHERE value != '' ORDER BY itemID, fieldName"
        ):
            item.fields[name] = value

    def _read_creators(self) -> None:
        for item, (role, given, family, mode) in self._rows(
            "SELECT itemID, iif(primaryField, 'author', creatorType), firstName, lastName,"
            " fieldMode FROM itemCreators JOIN items USING (itemID) JOIN creators USING (creatorID)"
            " JOIN creatorTypes USING (creatorTypeID)"
            " LEFT JOIN itemTypeCreatorTypes USING (itemTypeID, creatorTypeID)"
            " ORDER BY itemID, orderIndex"
        ):
            item.creators.append((role, given or "", family or "", bool(mode)))

    def _read_tags(self) -> None:
        for item, (name, is_automatic) in self._rows(
            f"SELECT itemID, CAST(name AS TEXT), type = {_AUTOMATIC_TAG} FROM itemTags"
            " JOIN tags USING (tagID) ORDER BY name"
        ):
            (item.automatic_tags if is_automatic else item.own_tags).append(name)

    def _read_merges(self) -> None:
        for item, (address,) in self._rows(
            "SELECT itemID, object FROM itemRelations JOIN relationPredicates USING (predicateID)"
            " WHERE predicate = 'dc:replaces' ORDER BY object"
        ):
            group, slash, _ = item.key.rpartition("/")
            item.replaces.append(group + slash + address.rpartition("/")[2])

    def _read_collections(self) -> None:
        """Tag each item with its collections and with those that they lie in."""
        paths = self._collection_paths()
        namesakes = Counter(path[-1] for path in set(paths.values()))
        members = defaultdict(list)
        for collection, number in self._sql.execute(
            "SELECT collectionID, itemID FROM collectionItems"
        ):
            members[collection].append(number)
        for collection, path in sorted(paths.items(), key=lambda pair: pair[1]):
            names = [
                name if namesakes[name] == 1 else "/".join(path[:depth])
                for depth, name in enumerate(path, 1)
            ]
            for item in filter(None, map(self._items.get, members[collection])):
                item.own_tags += names

    def _collection_paths(self) -> dict[int, tuple[str, ...]]:
        binned = "SELECT collectionID FROM deletedCollections"
        rows = self._sql.execute(
            "SELECT collectionID, parentCollectionID, CAST(collectionName AS TEXT) FROM collections"
            + f" WHERE collectionID NOT IN ({binned})" * ("deletedCollections" in self._tables)
        )
        children = defaultdict(list)
        for collection, parent, name in rows:
            children[parent].append((collection, name))
        paths: dict[int, tuple[str, ...]] = {number: (name,) for number, name in children[None]}
        waiting = list(paths)
        for parent in waiting:
            for collection, name in children[parent]:
                paths[collection] = (*paths[parent], name)
                waiting.append(collection)
        return paths

    def _read_attachments(self) -> Iterator[int]:
        """Hand each attachment to its item, and yield those that have or had one."""
        for number, parent, mode, content, path in self._sql.execute(
            "SELECT itemID, parentItemID, linkMode, contentType, path FROM itemAttachments"
            " JOIN items USING (itemID) ORDER BY dateAdded, itemID"
        ):
            own, top = self._items.get(number), self._items.get(parent or number)
            if own and top:
                self._tops[number] = top
                if mode == _LINKED_URL and "url" in own.fields:
                    top.urls.append(own.fields["url"])
                elif path and (content == "application/pdf" or path.lower().endswith(".pdf")):
                    top.pdfs.append((own.key.rpartition("/")[2], path))
                    top.replaces += [own.key] if parent else []
            if parent:
                yield number

    def _read_notes(self) -> Iterator[int]:
        """Hand each note to its item, and yield those that have or had one."""
        for number, parent, html in self._sql.execute(
            "SELECT itemID, parentItemID, CAST(note AS TEXT) FROM itemNotes ORDER BY itemID"
        ):
            top = self._items.get(parent) if parent else self._tops.get(number)
            self._add_note(top, number, note_text(html or ""))
            if parent:
                yield number

    def _read_highlights(self) -> Iterator[int]:
        """Hand each highlight to the item of its PDF, and yield them all."""
        if "itemAnnotations" not in self._tables:  # It came with Zotero 6.
            return
        for number, pdf, *parts in self._sql.execute(
            "SELECT itemID, parentItemID, text, comment, pageLabel FROM itemAnnotations"
            " ORDER BY parentItemID, sortIndex, itemID"
        ):
            self._add_note(self._tops.get(pdf), number, highlight_text(*parts))
            yield number

    def _add_note(self, top: Item | None, number: int, text: str) -> None:
        if top and text and (own := self._items.get(number)):
            tags = [name for name in own.own_tags if own is not top and name not in top.own_tags]
            top.notes.append(text + f"\nTags: {', '.join(tags)}" * bool(tags))
