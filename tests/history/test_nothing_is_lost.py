"""Seeded runs of commands on near-twin papers, checked against a simple model after each.

`CATALOG_RUNS` sets how many, and `make stress` runs it long. A failure prints the commands that led
to it.
"""

import json
import logging
import os
import random
import shutil
import sqlite3
from contextlib import closing, suppress
from itertools import count

import pytest

from catalog import Catalog, CatalogError, NotFoundError
from tests.samples import KITES, MOSS, PEBBLES, lines, own_tags, rows, shell

FAN, WANG = ["Xuan Fane", "Bo Lind"], ["Lei Wang"]
COLUMN = {"title": "Notes from the Dry Stone Walling Committee", "authors": ["Ada Brume"]}
#: Each work's versions, which are edits of each other. No two works are one paper.
WORKS = [
    [{"title": "The Binary Hedge Partitioning-Tree Process", "authors": FAN, "year": 2018}],
    [{"title": "Binary Hedge Partitioning Forest", "authors": FAN, "year": 2019}],
    [{"title": "Learning to Count Sheep Asleep", "authors": WANG, "year": y} for y in (2021, 2020)],
    [{"title": "Learning Where Otters Fish at Night", "authors": WANG, "year": 2021}],
    [COLUMN | {"year": 2021, "doi": "10.5555/walls.1", "venue": "Walls", "id": "brume"}],
    [COLUMN | {"year": 2021, "doi": "10.5555/walls.2", "venue": "Walls", "id": "brume"}],
    [PEBBLES, {name: PEBBLES[name] for name in ("abstract", "venue", "year")}],
    [
        MOSS,
        MOSS | {"venue": "arXiv", "year": 2019},
        MOSS | {"title": "Moss Growth on Slate Rooves"},
    ],
    [KITES, KITES | {"pages": "1-9"}],
]
COMMANDS, RUNS = 40, int(os.environ.get("CATALOG_RUNS", 8))
#: In the first two, a record whose ingest is undone matches a retired one better than its own paper
#: does. In the third, a restored record joins a removed paper. In the last, a record returns that
#: only an earlier version of another matched.
TELLING_SEEDS = (117, 148, 293, 807, 86)


class Model:
    """What a person knows: which work each key, note, tag and row of theirs was made for."""

    def __init__(self, folder, seed):
        self.folder, self.rng, self.serial = folder, random.Random(seed), count(1)
        self.catalog = Catalog(folder / "catalog.db")
        self.catalog.db_upgrade()
        shell(
            self.catalog.path,
            "ALTER TABLE papers ADD COLUMN rating;"
            "CREATE TABLE shelf (paper REFERENCES papers (id), place TEXT);"
            "CREATE TABLE cited (key TEXT REFERENCES papers (key), place TEXT);",
        )
        self.sql = sqlite3.connect(self.catalog.path)
        #: The (work, version) of each entry, by file name.
        self.files = {}
        self.exports = []
        self.read = set()
        #: The works that each key and each mark may belong with.
        self.keys, self.marks = {}, {}
        #: The steps that made each mark and that deleted it. None is a step that was purged.
        self.made, self.deleted = {}, {}
        self.merges = []
        #: The catalog as it was after each step.
        self.states = {}
        self.log = []

    # What the catalog shows

    def papers(self, catalog=None):
        return sorted((catalog or self.catalog).search(limit=None), key=lambda paper: paper.key)

    def undone(self):
        return {step.id for step in self.catalog.history() if step.undone_by}

    def holding_merges(self):
        undone = self.undone()
        return [works for step, works in self.merges if step not in undone]

    def works(self, paper, catalog=None):
        """Those of its records, and those that a merge which holds has tied to them."""
        query = "SELECT data FROM records JOIN papers p ON p.id = paper_id WHERE key = ?"
        found = set()
        for (data,) in self.ask(catalog, query, paper.key):
            said = json.loads(data)
            found |= self.keys[said["id"]] if "carried" in said else {said["extra"]["work"]}
        for _ in (merges := self.holding_merges()):
            found = found.union(*(works for works in merges if works & found))
        return found

    def ask(self, catalog, query, *params):
        if catalog:
            return rows(catalog.path, query, *params)
        return self.sql.execute(query, params).fetchall()

    def own(self, paper, catalog=None):
        """The marks and rows that a paper shows."""
        query = (
            "SELECT place FROM shelf JOIN papers ON id = paper WHERE key = ?1"
            " UNION ALL SELECT place FROM cited WHERE key = ?1"
            " UNION ALL SELECT rating FROM papers WHERE key = ?1 AND rating NOT NULL"
        )
        kept = [value for (value,) in self.ask(catalog, query, paper.key)]
        urls = [link.target for link in paper.own_links if link.label is None]
        return sorted([*paper.notes, *own_tags(paper), *urls, *kept])

    def shown(self, catalog=None):
        return {mark for paper in self.papers(catalog) for mark in self.own(paper, catalog)}

    def state(self):
        catalog = self.catalog
        return {
            "papers": {paper.key: paper.to_dict() for paper in self.papers()},
            "own": {paper.key: self.own(paper) for paper in self.papers()},
            "ids": self.ask(None, "SELECT id, key FROM papers ORDER BY id"),
            "links": self.ask(None, "SELECT * FROM paper_links ORDER BY 1, 2, 3"),
            "sources": catalog.sources(),
            "saved": [(search.name, search.query) for search in catalog.saved_list()],
        }

    def last_step(self):
        return next((step.id for step in self.catalog.history(limit=1)), 0)

    # Commands

    def say(self, *words):
        self.log.append(" ".join(map(str, words)))

    def some_paper(self):
        return self.rng.choice(self.papers())

    def ingest(self, name):
        entries = self.files[name]
        self.say("ingest", name, entries)
        (self.folder / name).write_text(lines(*(WORKS[w][v] | {"work": w} for w, v in entries)))
        receipt = self.catalog.ingest(self.folder / name, quick=True)
        assert (receipt.ok, receipt.read) == (True, len(entries))
        self.read |= {work for work, _ in entries}

    def entry(self, work):
        return work, self.rng.randrange(len(WORKS[work]))

    def download(self):
        name = self.rng.choice(["a.jsonl", "b.jsonl", "c.jsonl"])
        works = self.rng.sample(range(len(WORKS)), self.rng.randint(1, 5))
        self.files[name] = list(map(self.entry, works))
        self.ingest(name)

    def edit_file(self):
        name = self.rng.choice(sorted(self.files))
        entries = dict(self.files[name])
        for work in self.rng.sample(range(len(WORKS)), self.rng.randint(1, 3)):
            if work in entries and len(entries) > 1 and self.rng.random() < 0.6:
                del entries[work]
            else:
                entries.update([self.entry(work)])
        if self.rng.random() < 0.25:
            self.say("move", name)
            del self.files[name]
            (self.folder / name).unlink()
            name = f"moved{next(self.serial)}.jsonl"
        self.files[name] = list(entries.items())
        self.ingest(name)

    def copy_file(self):
        name = f"copy{next(self.serial)}.jsonl"
        self.files[name] = self.files[self.rng.choice(sorted(self.files))]
        self.ingest(name)

    def forget(self):
        source = self.rng.choice(self.catalog.sources())
        self.say("forget", source.id, source.name)
        self.catalog.forget(source.id)

    def mark(self):
        paper, kind = self.some_paper(), self.rng.choice(["note", "tag", "url", "shell"])
        mark = f"{'https://example.org/' * (kind == 'url')}mine{next(self.serial)}"
        self.say("mark", kind, paper.key, mark)
        self.marks[mark] = self.works(paper)
        if kind == "note":
            self.catalog.note(paper.key, mark)
        elif kind == "tag":
            self.catalog.tag_add(mark, paper.key)
        elif kind == "url":
            self.catalog.link_add(paper.key, mark)
        else:
            self.in_shell(
                f"INSERT INTO notes (paper_id, text) SELECT id, '{mark}' FROM papers", paper
            )
        self.made[mark] = self.last_step()

    def in_shell(self, statement, paper):
        pragma = self.rng.choice(["", "PRAGMA recursive_triggers = ON;"])
        shell(self.catalog.path, f"{pragma} {statement} WHERE key = '{paper.key}'")

    def unmark(self):
        paper = self.rng.choice([paper for paper in self.papers() if paper.notes])
        self.say("delete note", paper.key, note := paper.notes[0])
        self.catalog.note_remove(paper.key, 1)
        self.deleted.setdefault(note, []).append(self.last_step())

    def keep_own_data(self):
        kind, statement = self.rng.choice(
            [
                ("row", "INSERT INTO shelf SELECT id, '{}' FROM papers"),
                ("row", "INSERT INTO cited SELECT key, '{}' FROM papers"),
                ("rated", "UPDATE papers SET rating = '{}'"),
            ]
        )
        paper, mark = self.some_paper(), f"{kind}{next(self.serial)}"
        statement = statement.format(mark)
        self.say(statement, paper.key)
        self.marks[mark] = self.works(paper)
        self.in_shell(statement, paper)
        if kind == "row":  # A later rating, or a merge, may hide a rating.
            self.made[mark] = None
        self.states.clear()  # These are no steps, so undoing leaves them.

    def other_mark(self):
        one, other = self.some_paper().key, self.some_paper().key
        self.say("status, link or saved search", one, other)
        self.rng.choice(
            [
                lambda: self.catalog.set_status(self.rng.choice(["read", "excluded", None]), one),
                lambda: one != other and self.catalog.link_add(one, other),
                lambda: self.catalog.saved_add("Mine", f"key:{one}", replace=True),
            ]
        )()

    def correct(self):
        paper, number = self.some_paper(), next(self.serial)
        self.say("correct", paper.key, number)
        if self.rng.random() < 0.5:
            key = self.catalog.edit(paper.key, edition=number, authors=[f"Odo Tarvick{number}"])
            assert self.catalog.get(key).edition == str(number)
        else:
            self.in_shell(f"UPDATE papers SET title = 'Corrected {number}'", paper)
            self.catalog.history()
            assert self.catalog.get(paper.key).title == f"Corrected {number}"

    def merge(self):
        papers = self.rng.sample(self.papers(), 2)
        self.say("merge", *(paper.key for paper in papers))
        works = self.works(papers[0]) | self.works(papers[1])
        self.catalog.merge([paper.key for paper in papers])
        self.merges.append((self.last_step(), works))

    def split(self):
        paper = self.rng.choice([paper for paper in self.papers() if len(paper.records) > 1])
        self.say("split", paper.key)
        self.catalog.split(paper.key)

    def remove(self):
        self.say("remove", (paper := self.some_paper()).key)
        has_rows = any(mark.startswith("row") for mark in self.own(paper))
        if has_rows or self.rng.random() < 0.7:
            self.catalog.remove(paper.key)
        else:
            self.in_shell("DELETE FROM papers", paper)

    def restore(self):
        self.say("restore", key := self.rng.choice(self.catalog.departed()).key)
        restored = self.catalog.restore(key)
        assert self.catalog.get(key).key == restored

    def export(self):
        """Only papers of one work, since a merged paper's line speaks for both."""
        paper = self.some_paper()
        if len(self.works(paper)) == 1 == len(self.keys[paper.key]):
            self.exports.append(path := self.folder / f"export{next(self.serial)}.jsonl")
            self.say("export", paper.key, path.name)
            self.catalog.export(f"key:{paper.key}", output=path)

    def ingest_export(self):
        self.say("ingest", (path := self.rng.choice(self.exports)).name)
        before = self.shown()
        gone = {note for note, steps in self.deleted.items() if set(steps) - self.undone()}
        assert self.catalog.ingest(path, quick=True).ok
        assert not self.shown() & gone - before

    def undo(self):
        step = self.rng.choice([None, *(step.id for step in self.catalog.history(limit=8))])
        self.say("undo", step)
        before = self.state()
        try:
            self.catalog.undo(step)
        except CatalogError as error:
            assert any(word in str(error) for word in ("in the way", "already", "nothing to"))
            assert self.state() == before

    def rewind(self):
        """Undoing any run of steps, last first, gives back the earlier catalog."""
        target = self.rng.choice(sorted(self.states)[-self.rng.choice([3, 6, 30]) :])
        steps = [step.id for step in self.catalog.history() if step.id > target]
        self.say("rewind", steps)
        for step in steps:
            self.catalog.undo(step)
        assert self.state() == self.states[target]

    def purge(self):
        self.say("purge")
        self.check_restorable()
        self.merges = [(None, works) for works in self.holding_merges()]
        self.catalog.purge_history()
        assert self.catalog.history() == []
        shown = self.shown()
        self.made = {mark: None for mark in self.made if mark in shown}
        self.deleted = {note: [None] for note in self.deleted if note not in shown}
        self.read = set().union(*map(self.works, self.papers()))
        self.states.clear()

    # What must hold

    def check(self):
        self.states.setdefault(self.last_step(), self.state())
        for paper in self.papers():
            works = self.works(paper)
            for key in (paper.key, *paper.aliases):
                self.keys.setdefault(key, works)
            merged = set().union(*self.holding_merges())
            assert len(works) == 1 or works <= merged, f"{paper.key} joins {works}"
            for mark in self.own(paper):
                assert self.marks[mark] & works, f"{mark} has moved to {paper.key}"
        for key, meant in self.keys.items():
            with suppress(NotFoundError):
                assert meant & self.works(self.catalog.get(key)), f"{key} has changed its meaning"
        assert self.ask(None, "PRAGMA foreign_key_check") == []

    def check_restorable(self):
        """With all that left brought back, every work, key and mark is there."""
        with Catalog(self.catalog.db_backup(self.folder / f"{next(self.serial)}.db")) as copy:
            for paper in copy.departed():
                if paper.key in {each.key for each in copy.departed()}:
                    copy.restore(paper.key)
            assert copy.departed() == []
            papers = self.papers(copy)
            assert set().union(*(self.works(paper, copy) for paper in papers)) >= self.read
            shown = self.shown(copy)
            for mark, step in self.made.items():
                if step not in self.undone() and set(self.deleted.get(mark, ())) <= self.undone():
                    assert mark in shown, f"{mark} is lost"
            assert copy.doctor().findings == []

    def possible(self):
        """The commands that can be given now, each as often as it should be drawn."""
        papers = self.papers()
        commands = [self.download] * 2 + [self.undo] * 3 + [self.rewind] * 2
        commands += [self.edit_file] * 5 + [self.copy_file] if self.files else []
        commands += [self.forget] * 2 if self.catalog.sources() else []
        commands += [self.restore] * 2 if self.catalog.departed() else []
        commands += [self.ingest_export] * bool(self.exports) + [self.purge] * (
            self.rng.random() < 0.3
        )
        if papers:
            commands += [self.mark] * 3 + [self.other_mark, self.keep_own_data, self.export]
            commands += [self.correct, self.remove, self.remove] + [self.merge] * 2 * (
                len(papers) > 1
            )
            commands += [self.unmark] * any(paper.notes for paper in papers)
            commands += [self.split] * any(len(paper.records) > 1 for paper in papers)
        return commands


@pytest.mark.parametrize("seed", sorted({*range(RUNS), *TELLING_SEEDS}))
def test_nothing_is_lost_or_confused_and_undoing_gives_back_the_earlier_catalog(seed, tmp_path):
    model = Model(tmp_path, seed)
    with model.catalog, closing(model.sql):
        try:
            model.check()
            for _ in range(COMMANDS):
                model.rng.choice(model.possible())()
                model.check()
            model.check_restorable()
            model.rewind()
        except BaseException:
            logging.getLogger(__name__).error("\n".join(model.log))
            raise
    shutil.rmtree(tmp_path)


def test_undoing_a_return_ties_the_record_to_what_it_once_matched(catalog, write):
    (earlier, later), other = WORKS[2], WORKS[0][0]

    def load(name, *papers):
        catalog.ingest(write(name, lines(other, *papers)), quick=True)

    load("a.jsonl", earlier)
    load("b.jsonl", earlier | {"keywords": ["sheep"]})
    load("a.jsonl")
    load("b.jsonl", later | {"keywords": ["sheep"]})
    before = [paper.to_dict() for paper in catalog.search()]
    load("a.jsonl", earlier)
    assert len(catalog.search()) == 3
    catalog.undo()
    assert [paper.to_dict() for paper in catalog.search()] == before
