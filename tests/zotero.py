"""A Zotero data folder to test with: the tables that are read, and ways to fill them."""

import sqlite3

_TABLES = """
CREATE TABLE libraries (libraryID INTEGER PRIMARY KEY, type);
CREATE TABLE groups (groupID INTEGER PRIMARY KEY, libraryID, name, description, version);
CREATE TABLE itemTypesCombined (itemTypeID INTEGER PRIMARY KEY, typeName);
CREATE TABLE fieldsCombined (fieldID INTEGER PRIMARY KEY, fieldName);
CREATE TABLE baseFieldMappingsCombined (itemTypeID, baseFieldID, fieldID);
CREATE TABLE creatorTypes (creatorTypeID INTEGER PRIMARY KEY, creatorType);
CREATE TABLE itemTypeCreatorTypes (itemTypeID, creatorTypeID, primaryField);
CREATE TABLE items (itemID INTEGER PRIMARY KEY, itemTypeID, dateAdded, libraryID, key);
CREATE TABLE itemDataValues (valueID INTEGER PRIMARY KEY, value UNIQUE);
CREATE TABLE itemData (itemID INT, fieldID INT, valueID, PRIMARY KEY (itemID, fieldID));
CREATE TABLE creators (creatorID INTEGER PRIMARY KEY, firstName, lastName, fieldMode,
    UNIQUE (lastName, firstName, fieldMode));
CREATE TABLE itemCreators (itemID INT, creatorID INT, creatorTypeID INT, orderIndex);
CREATE TABLE tags (tagID INTEGER PRIMARY KEY, name TEXT UNIQUE);
CREATE TABLE itemTags (itemID INT, tagID INT, type);
CREATE TABLE collections (collectionID INTEGER PRIMARY KEY, collectionName, parentCollectionID,
    libraryID, key);
CREATE TABLE collectionItems (collectionID INT, itemID INT);
CREATE TABLE deletedCollections (collectionID INTEGER PRIMARY KEY);
CREATE TABLE relationPredicates (predicateID INTEGER PRIMARY KEY, predicate);
CREATE TABLE itemRelations (itemID INT, predicateID INT, object);
CREATE TABLE deletedItems (itemID INTEGER PRIMARY KEY);
CREATE TABLE itemNotes (itemID INTEGER PRIMARY KEY, parentItemID, note);
CREATE TABLE itemAttachments (itemID INTEGER PRIMARY KEY, parentItemID, linkMode,
    contentType, path);
CREATE TABLE itemAnnotations (itemID INTEGER PRIMARY KEY, parentItemID, type, text, comment,
    pageLabel, sortIndex, position, isExternal);
INSERT INTO libraries VALUES (1, 'user');
"""


class Zotero:
    """Writes to a new data folder, or to a copy of a real one, as Zotero would."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        is_new = not (folder / "zotero.sqlite").exists()
        self.sql = sqlite3.connect(folder / "zotero.sqlite", isolation_level=None)
        self.sql.execute("PRAGMA synchronous = OFF")
        if is_new:
            self.sql.executescript(_TABLES)

    def insert(self, table, **row):
        marks = ", ".join("?" * len(row))
        statement = f"INSERT OR REPLACE INTO {table} ({', '.join(row)}) VALUES ({marks})"
        return self.sql.execute(statement, list(row.values())).lastrowid

    def id_of(self, table, **row):
        """The id of the row with these values, which is added if need be."""
        (key, *_) = (name for _, name, *_ in self.sql.execute(f"PRAGMA table_info({table})"))
        where = " AND ".join(f"{name} = ?" for name in row)
        query = f"SELECT {key} FROM {table} WHERE {where}"
        found = self.sql.execute(query, list(row.values())).fetchone()
        return found[0] if found else self.insert(table, **row)

    def item(self, type="journalArticle", authors=(), library=1, **fields):
        kind = self.id_of("itemTypesCombined", typeName=type)
        (last,) = self.sql.execute("SELECT coalesce(max(itemID), 0) FROM items").fetchone()
        item = self.insert("items", itemTypeID=kind, libraryID=library, key=self.key(last + 1))
        self.set(item, **fields)
        for order, name in enumerate(authors):
            self.creator(item, order, *name.rsplit(" ", 1))
        return item

    def key(self, item):
        return f"K{item:07}"

    def set(self, item, **fields):
        for name, value in fields.items():
            field = self.id_of("fieldsCombined", fieldName=name)
            stored = self.id_of("itemDataValues", value=value)
            self.insert("itemData", itemID=item, fieldID=field, valueID=stored)

    def creator(self, item, order, given, family, role="author"):
        self.insert(
            "itemCreators",
            itemID=item,
            creatorID=self.id_of("creators", firstName=given, lastName=family, fieldMode=not given),
            creatorTypeID=self.id_of("creatorTypes", creatorType=role),
            orderIndex=order,
        )

    def tag(self, item, name, automatic=False):
        self.insert("itemTags", itemID=item, tagID=self.id_of("tags", name=name), type=automatic)

    def untag(self, item, name):
        tag = self.id_of("tags", name=name)
        self.sql.execute("DELETE FROM itemTags WHERE itemID = ? AND tagID = ?", (item, tag))

    def collection(self, name, *items, parent=None):
        row = {"collectionName": name, "parentCollectionID": parent, "libraryID": 1}
        number = self.insert("collections", **row, key=f"{name}{parent}")
        for item in items:
            self.insert("collectionItems", collectionID=number, itemID=item)
        return number

    def note(self, parent, html, note=None):
        return self.insert(
            "itemNotes", itemID=note or self.item("note"), parentItemID=parent, note=html
        )

    def pdf(self, parent, content=None, path="storage:paper.pdf"):
        item = self.item("attachment")
        row = {"linkMode": 0, "contentType": "application/pdf", "path": path}
        self.insert("itemAttachments", itemID=item, parentItemID=parent, **row)
        if content:
            self.stored(item).parent.mkdir(parents=True)
            self.stored(item).write_bytes(content)
        return item

    def stored(self, pdf):
        return self.folder / "storage" / self.key(pdf) / "paper.pdf"

    def highlight(self, pdf, text, comment=None, page=1):
        row = {"text": text, "comment": comment, "pageLabel": str(page), "sortIndex": f"{page:05}"}
        fixed = {"type": 1, "position": "{}", "isExternal": 0}
        item = self.item("annotation")
        return self.insert("itemAnnotations", itemID=item, parentItemID=pdf, **row, **fixed)

    def bin(self, item):
        self.insert("deletedItems", itemID=item)
