"""Zotero's notes, which are HTML, and its highlights, as plain text."""

import re
from html.parser import HTMLParser

from catalog.text.scripts import script_in_prose

_PARAGRAPHS = {"p", "div", "blockquote", "pre", "table", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_LISTS = ("ul", "ol")
_UNSEEN = ("script", "style")
_SCRIPT = re.compile(r"<(su[bp])\b[^<>]*+>([^<]*+)</\1>")
_STRUCK = re.compile(r"<(s|del|strike|span(?=[^<>]*line-through))\b[^<>]*+>([^<]*+)</\1>")
_SPACES = re.compile(r"[ \t\r\n]+")


def note_text(html: str) -> str:
    """Return a note's text, with its paragraphs, the items of its lists and its links."""
    parser = _NoteParser()
    parser.feed(_STRUCK.sub(r"~~\2~~", _with_scripts(html)))
    parser.close()
    return "".join(parser.pieces).replace("\xa0", " ").strip()


def highlight_text(quoted: str | None, comment: str | None, page: str | None) -> str:
    """Return a highlight or a sticky note as a note, or "" for a drawing with no comment."""
    # Besides the four tags that the reader's toolbar writes, both are plain text.
    quoted, comment = (
        re.sub("</?[ib]>", "", _with_scripts(t or "")).strip() for t in (quoted, comment)
    )
    where = f" (p. {page})" if page else ""
    if quoted:
        return f"“{quoted}”{where}\n{comment}".strip()
    return comment and f"{comment}{where}"


def _with_scripts(html: str) -> str:
    return _SCRIPT.sub(lambda found: script_in_prose(found[2], raised=found[1] == "sup"), html)


class _NoteParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        #: What goes before the next text: line ends, a bullet, or a space.
        self._gap = ""
        #: For each open list, the number of its last item, or None if it has bullets.
        self._lists: list[int | None] = []
        self._cells = 0
        self._inside = ""
        self._link: tuple[str, int] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _LISTS:
            self._break(1 if self._lists else 2)
            self._lists.append(0 if tag == "ol" else None)
        elif tag == "li":
            self._begin_item()
        elif tag == "tr":
            self._break(1)
            self._cells = 0
        elif tag in ("td", "th"):
            if self._cells:
                self.handle_data(" | ")
            self._cells += 1
        elif tag == "br":
            self._gap += "\n"
        elif tag == "img":
            self.handle_data("[image]")
        elif tag == "a":
            self._link = dict(attrs).get("href") or "", len(self.pieces)
        else:
            self._pass_boundary(tag)
            self._inside = tag if tag in ("pre", *_UNSEEN) else self._inside

    def handle_endtag(self, tag: str) -> None:
        self._inside = "" if tag == self._inside else self._inside
        if tag in _LISTS:
            del self._lists[-1:]
            self._break(1 if self._lists else 2)
        elif tag == "a" and self._link:
            (url, start), self._link = self._link, None
            if url.startswith("http") and url not in "".join(self.pieces[start:]):
                self.handle_data(f" ({url})")
        else:
            self._cells *= tag != "table"
            self._pass_boundary(tag)

    def handle_data(self, data: str) -> None:
        if self._inside in _UNSEEN:
            return
        text = data if self._inside else _SPACES.sub(" ", data)
        if words := text if self._inside else text.strip(" "):
            is_spaced = text[0] == " " and not self._inside
            self.pieces += [self._gap or " " * is_spaced, words]
            self._gap = " " * (text[-1] == " " and not self._inside)
        elif text:
            self._gap = self._gap or " "

    def _begin_item(self) -> None:
        number = self._lists[-1] if self._lists else None
        if number is not None:
            self._lists[-1] = number = number + 1
        self._break(1)
        self._gap += "  " * (len(self._lists) - 1) + (f"{number}. " if number else "- ")

    def _pass_boundary(self, tag: str) -> None:
        """Begin a paragraph, unless this is the one that the editor puts in an item or a cell."""
        if tag in _PARAGRAPHS and (self._lists or self._cells):
            self._gap = self._gap or " "
        elif tag in _PARAGRAPHS:
            self._break(2)

    def _break(self, lines: int) -> None:
        self._gap = "\n" * max(lines, min(self._gap.count("\n"), 2))
