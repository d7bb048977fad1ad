"""Markdown paper lists: tables, and bullets, bold lines or headings with their details below."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise, tee

from catalog.errors import NotPaperDataError
from catalog.model import Problem, Record
from catalog.readers.columns import load_table
from catalog.readers.inputs import Input
from catalog.readers.prose.headings import Heading, names_venue
from catalog.readers.prose.markdown.annotations import CITED_TITLE, remark_in
from catalog.readers.prose.markdown.blocks import DEFINITION, Block, blocks_of
from catalog.readers.prose.markdown.citations import is_detail
from catalog.readers.prose.markdown.entries import MAX_ENTRY, is_paper
from catalog.readers.prose.markdown.fields import ONE_OR_TWO
from catalog.readers.prose.markdown.grouping import (
    BOLD_TITLE,
    MAX_PREPRINTS,
    PREPRINT,
    Entry,
    find_entries,
    is_cited,
    is_field_block,
    is_prose,
    labelled_kinds,
    links_paper,
    paper_of,
    preprints_of,
    record_of,
)
from catalog.readers.prose.markdown.links import is_scholarly
from catalog.readers.prose.markdown.other_papers import SECOND_PAPER
from catalog.readers.prose.markdown.remarks import mark_remarks
from catalog.readers.prose.markdown.tables import read_table
from catalog.readers.prose.markdown.typed import DESCRIPTION
from catalog.readers.prose.recognition import ARXIV_LISTING, without_non_papers
from catalog.readers.prose.references.entry import doubtful
from catalog.readers.prose.references.vetting import vetted
from catalog.readers.prose.references.words import YEAR
from catalog.readers.prose.schedules import (
    drop_foreign_years,
    drop_meeting,
    is_schedule,
    year_posted,
)
from catalog.text.characters import without_colours

#: A README cites a few papers among much else; a list has this many, or is mostly papers.
_MANY_PAPERS = 10
_MIN_SHARE = 0.5
#: Detection reads this many blocks.
_SAMPLE = 400

_URL = re.compile(r"https?://[^\s<>()\[\]|*'\"\\]++")
_LINKED_TITLE = re.compile(r"\W{0,9}\[(?:[^\s\[\]]++ ){4}[^\[\]]++\]\(http")
_OF_PAPERS = re.compile(r"\b(?:papers|reading list|publications)\W*$", re.I)
_NAMES_A_LIST = re.compile(r"\bpapers?\b|论文", re.I)
_OTHER_SECTION, _OTHER_WORKS = (
    re.compile(r"\W*+" + load_table("markdown.toml")[name].replace("\n", "") + r"\W*+", re.I)
    for name in ("other_sections", "other_works")
)
#: A plain list has labels too, but none in italics or after a bullet.
_MARKUP = re.compile(
    r"\]\(|\]\[|\*\*|<a |<summary>|^[*_]\w++[*_]?:|^ *+[-*+] Authors?:"
    r"|^ *+[-*+] [^\n:：]{1,20}+[:：] ?+https?://",
    re.M,
)
#: What a README calls the sections that link to its paper, and a home page those that list papers.
_SECTION_NAME = re.compile(
    r"\W*+(?:(?:our|the|useful|quick|selected|recent|other|journal|conference|working|book|and"
    r"|peer.reviewed|refereed) )*+(?:papers?|links?|citation|cite|references?|resources|about"
    r"|overview|introduction|news|acknowledge?ments?|see also|related work|articles|manuscripts"
    r"|publications|preprints|chapters|books|theses)(?: \([^()]*+\))?\W*",
    re.I,
)


def sniff(head: str) -> bool:
    """Tell whether the text is mostly a list of papers, and not one of abstracts."""
    blocks = blocks_of(head)[:_SAMPLE]
    # Numbered abstracts are a plain list, even where one holds a link or a word in bold.
    items = [b.text for b in blocks if b.kind == "item" and b.depth >= 0 and not is_field_block(b)]
    if sum(map(_is_abstract, items)) * 2 > len(items) and not any(
        b.kind == "table" for b in blocks
    ):
        return False
    if not (_MARKUP.search(head) or "|" in head) and any(is_prose(each.text) for each in blocks):
        return False
    if ARXIV_LISTING.search(head) and not _MARKUP.search(head):
        return False
    sections = list(_sections(blocks))
    if any(title and _OF_PAPERS.search(title.text) for title, _ in sections):
        # On a home page or in a CV, the news and the teaching do not count against the papers.
        sections = [each for each in sections if not _is_other_section(each[0])]
    whole = sum(len(block.text) for _, section in sections for block in section)
    papers = _papers(blocks, head, Heading())
    found = [(each, size) for each, size in papers if isinstance(each, Record)]
    # A README's table of models links to many papers too, but gives none of their titles.
    if sum(bool(record.title or record.abstract) for record, _ in found) >= _MANY_PAPERS:
        return True
    is_mostly_papers = sum(size for _, size in found) >= _MIN_SHARE * whole
    return bool(found) and is_mostly_papers and (len(found) > 2 or "```" not in head)


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    # Text that is pasted from a page has no-break spaces, which only look like spaces.
    text = without_colours(input.text()).replace("\xa0", " ")
    blocks = blocks_of(text)
    name = input.name.rpartition("/")[2]
    of_file = _scheduled(Heading.of_file(input.name), re.sub("[-_]", " ", name), Heading())
    found = list(
        vetted(without_non_papers(input, (each for each, _ in _papers(blocks, text, of_file))))
    )
    records = [each for each in found if isinstance(each, Record)]
    if not records:
        first = f"; {found[0]}" if found else ""
        raise NotPaperDataError(f"Markdown with no list or table of papers{first}")
    yield from _overlooked(blocks, found)
    yield from drop_foreign_years(records)
    yield from _unconfirmed_years(blocks, records)
    yield from found
    for record in records:
        yield from _doubts(record)
    for block in blocks:
        if block.kind == "remark" and links_paper(block.text):
            cause = f'a remark that links to another paper, kept as a comment: "{block.text[:60]}"'
            yield Problem("warning", block.place, cause)


def _doubts(record: Record) -> Iterator[Problem]:
    """Warn of a title that may be too long or too short, and of a second paper in the entry."""
    if remark := remark_in(record.title or ""):
        yield doubtful(record.place, record.title, f'"{remark}" may be a remark')
    if words := record.extra.get(DESCRIPTION):
        yield doubtful(record.place, record.title, f'it may be a short name for "{words[:60]}"')
    if (names := record.extra.get(ONE_OR_TWO)) and len(record.authors) == 1:
        cause = f"\"{names}\" is read as one person; if it is two, put 'and' between them"
        yield Problem("warning", record.place, cause)
    if second := record.extra.get(SECOND_PAPER):
        cause = f'not read, since it is a second paper in one entry: "{second[:80]}"'
        yield Problem("warning", record.place, cause)
    if len(preprints_of(record)) > 1 and not record.arxiv:
        cause = "the entry links to several arXiv papers, so it gets no id; check its venue too"
        yield Problem("warning", record.place, cause)


def _overlooked(blocks: list[Block], found: Sequence[Record | Problem]) -> Iterator[Problem]:
    """Warn of the papers that the text links to, and that no record or warning accounts for."""
    records = [each for each in found if isinstance(each, Record)]
    kept = " ".join(str((each.links, each.extra, each.abstract)) for each in records)
    taken = {_paper_in(url) for url in _URL.findall(kept)}
    places = {each.place for each in found}
    left = [
        block
        for block in blocks
        if block.kind in ("item", "text") and block.place not in places
        if (linked := {_paper_in(url) for url in _URL.findall(block.text) if is_scholarly(url)})
        and taken.isdisjoint(linked)
    ]
    # A list's introduction may well cite a paper or two in passing.
    cited = {number for block in left for number in PREPRINT.findall(block.text)}
    if len(cited) > max(len(records), MAX_PREPRINTS):
        cause = (
            f"{len(cited):,} links to arXiv, the first here, are in no entry that was understood"
        )
        yield Problem("warning", left[0].place, f"this may be misread: {cause}")
        return
    for block in left:
        if not is_prose(block.text):
            cause = f'not read, though it links to a paper: "{block.lines[0][1][:60]}"'
            yield Problem("warning", block.place, cause)


def _paper_in(url: str) -> str:
    found = PREPRINT.search(url)
    return found[1] if found else url.rstrip(".,;:")


def _unconfirmed_years(blocks: list[Block], records: list[Record]) -> Iterator[Problem]:
    """Warn once if papers have their years from bare headings, and no entry bears any out."""
    headings = [b for b in blocks if b.kind == "heading" and re.fullmatch(YEAR, b.text.strip("* "))]
    years = {int(heading.text.strip("* ")) for heading in headings}
    dated = [record for record in records if record.year in years]
    if dated and not any(r.venue or r.container or year_posted(r) == r.year for r in dated):
        written = " ".join(block.text for block in blocks if block.kind != "heading")
        if not any(str(year) in written for year in years):
            cause = (
                "headings such as this are taken for the years of publication; if they say when "
                'the papers were read, call the list "Reading notes"'
            )
            yield Problem("warning", headings[0].place, cause)


def _is_abstract(text: str) -> bool:
    """Tell whether an item is prose that does not start with a marked title."""
    first = text.partition("\n")[0]
    has_title = (_MARKUP.search(first) and not is_prose(first)) or first.startswith(("\\[", "[\\["))
    return is_prose(text) and not has_title


def _papers(
    blocks: list[Block], text: str, of_file: Heading
) -> Iterator[tuple[Record | Problem, int]]:
    """Yield each paper or problem, with the number of characters that it takes up."""
    definitions = {name.lower(): url for name, url in DEFINITION.findall(text)}
    mark_remarks(blocks, definitions)
    above = [(0, _of_whole_list(blocks, of_file))]
    # One top heading over a paper's links is the README of that paper's code, and no list.
    only_top = sum(block.kind == "heading" and block.depth == 1 for block in blocks) == 1
    paper_level = None
    for title, section in _sections(_with_abstracts(blocks)):
        while title and above[-1][0] >= title.depth:
            above.pop()
        heading = outer = above[-1][1]
        if title:
            is_readme, among_papers = only_top and title.depth == 1, title.depth == paper_level
            own = _headed(title, section, definitions, is_readme, among_papers)
            paper_level = title.depth if own else None
            if own and own.record:
                yield from _placed(outer, own.record, own.size)
                section = section[len(own.blocks) - 1 :]
            else:
                heading = _scheduled(outer.under(_words(title)), _words(title), outer)
            above.append((title.depth, heading))
        for each, size in _in_section(title, section, definitions, heading):
            if isinstance(each, Problem):
                yield each, size
            elif title and _is_out_of_place(title, each):
                cause = f'not read, since it stands under "{title.text}": "{each.title!s:.60}"'
                yield Problem("warning", each.place, cause), size
            else:
                yield from _placed(heading, each, size)


def _of_whole_list(blocks: list[Block], of_file: Heading) -> Heading:
    """Return what holds for the whole file, where its topics have headings as high as its title.

    The title must name a venue's papers, with none right under it and no other venue beside it.
    """
    tops = [at for at, block in enumerate(blocks) if block.kind == "heading" and block.depth == 1]
    if len(tops) < 2 or not _NAMES_A_LIST.search(title := _words(blocks[tops[0]])):
        return of_file
    heading = of_file.under(title)
    is_alone = all(heading.under(_words(blocks[at]))[:2] == heading[:2] for at in tops)
    has_papers = any(links_paper(block.text) for block in blocks[: tops[1]])
    return heading if heading.venue and heading.year and is_alone and not has_papers else of_file


def _is_other_section(title: Block | None) -> bool:
    return bool(title and _OTHER_SECTION.fullmatch(_words(title)))


def _is_out_of_place(title: Block, record: Record) -> bool:
    """Tell whether a heading announces other things, and the entry shows no more than they do."""
    if record.doi or record.arxiv or any(is_scholarly(link.url) for link in record.links):
        return False
    is_other_work = bool(_OTHER_WORKS.fullmatch(_words(title)))
    return is_other_work or (_is_other_section(title) and not record.authors)


def _placed(heading: Heading, record: Record, size: int) -> Iterator[tuple[Record | Problem, int]]:
    """Yield the record as its heading completes it, after any warning about that."""
    if heading.of_schedule:
        yield from ((problem, 0) for problem in drop_meeting(record))
    yield record if heading.of_schedule and not heading.venue else _under(heading, record), size


def _scheduled(heading: Heading, words: str, outer: Heading) -> Heading:
    """Mark the heading as a schedule's if its words or those above say so, and it has no venue."""
    is_within = outer.of_schedule and not heading.venue
    return heading._replace(of_schedule=is_within or is_schedule(words, "heading"))


def _words(title: Block) -> str:
    return re.sub(r"\]\([^()]*\)|[\[\]]", " ", title.text[:500])


def _headed(
    title: Block,
    section: list[Block],
    definitions: Mapping[str, str],
    is_readme: bool,
    among_papers: bool,
) -> Entry | None:
    """Return the paper whose title a heading is, with as much of the section as describes it."""
    words = _words(title)
    if _SECTION_NAME.fullmatch(words):
        return None
    details = section[: _start_of_papers(title, section, definitions)]
    labels = labelled_kinds(details)
    if is_readme and not {"authors", "abstract"} <= labels:
        return None
    is_labelled = bool(labels & {"paper", "abstract"}) or (among_papers and "link" in labels)
    is_phrase = len(words.split()) > (1 if among_papers or "authors" in labels else 2)
    is_citation = bool(CITED_TITLE.search(words))
    is_phrase = is_citation or (is_phrase and not names_venue(words, opening=False))
    if not (is_labelled or (is_phrase and len(details) == len(section))):
        return None
    record = record_of([title, *details], definitions, headed=True)
    if not (record and record.title) or (names_venue(record.title) and is_detail(record.title)):
        return None
    is_linked = any(link.kind in ("page", "pdf") or is_scholarly(link.url) for link in record.links)
    is_linked = is_linked and len(preprints_of(record)) < 2
    is_described = bool(
        record.authors and (record.abstract or ("authors" in labels and record.year))
    )
    is_described = is_described or (is_citation and bool(record.authors or record.venue))
    if is_labelled or is_described or (is_linked and is_paper(record, under_venue=False)):
        return Entry([title, *details], record)
    return None


def _start_of_papers(title: Block, section: list[Block], definitions: Mapping[str, str]) -> int:
    """Count the blocks of a section above the first that is a paper other than its heading's."""
    index = {id(block): at for at, block in enumerate(section)}
    entries, ahead = tee(find_entries(section, definitions, Heading()))
    is_single = len(list(islice((entry for entry in ahead if entry.record), 2))) == 1
    authors = (at for at, block in enumerate(section) if "authors" in labelled_kinds([block]))
    after_authors = next(authors, len(section))
    for entry in entries:
        first, own = entry.blocks[0], entry.record and entry.record.title
        at = index[id(first)]
        if first.kind == "table" and any(read_table(first.lines, definitions)):
            return at
        # "**Method:** builds on [BERT](...)" is one more field of a paper that has others.
        is_field = first.label and not first.label.kind and at > after_authors
        is_remark = is_single and _is_remark(entry, title, definitions)
        if own and own not in title.text and not (is_field or is_remark):
            return at
    return len(section)


def _is_remark(entry: Entry, title: Block, definitions: Mapping[str, str]) -> bool:
    """Tell whether a line such as "- Oral" is no title, though the heading's fields follow it."""
    first, *below = entry.blocks
    if first.label.kind if first.label else _MARKUP.match(first.text.lstrip()):
        return False
    if first.kind == "item" and below and below[0].depth > first.depth >= 0:
        return False
    is_longer = len(title.text.split()) >= min(3, len(first.lines[0][1].split()))
    line = Block(first.kind, first.depth, first.lines[:1])
    return is_longer and not paper_of([line], definitions, Heading())


def _with_abstracts(blocks: list[Block]) -> list[Block]:
    """Give each item the paragraph under it, in a list where most items have one."""
    pairs = {
        at
        for at, (above, block) in enumerate(pairwise(blocks), 1)
        if above.kind == "item"
        and block.kind == "text"
        and is_prose(block.text)
        and not is_field_block(block)
    }
    if len(pairs) * 2 <= sum(block.kind == "item" for block in blocks):
        return blocks
    for at in pairs:
        blocks[at - 1].lines.append((blocks[at].lines[0][0], " ".join(blocks[at].text.split())))
    return [block for at, block in enumerate(blocks) if at not in pairs]


def _sections(blocks: list[Block]) -> Iterator[tuple[Block | None, list[Block]]]:
    title: Block | None = None
    section: list[Block] = []
    for block in blocks:
        if block.kind == "heading":
            yield title, section
            title, section = block, []
        else:
            section.append(block)
    yield title, section


def _in_section(
    title: Block | None, blocks: list[Block], definitions: Mapping[str, str], heading: Heading
) -> Iterator[tuple[Record | Problem, int]]:
    """Yield a section's papers. Where its heading announces them, bold is enough."""
    entries = list(find_entries(blocks, definitions, heading))
    has_papers = sum(entry.record is not None for entry in entries)
    of_papers = bool(title and _OF_PAPERS.search(title.text)) or has_papers * 2 > len(entries)
    for entry in entries:
        first = entry.blocks[0]
        if first.kind == "table":
            rows = list(read_table(first.lines, definitions))
            # Where half the rows are papers, the whole table counts for them.
            papers = sum(isinstance(row, Record) for row in rows)
            shares = papers if papers * 2 >= len(rows) else len(rows)
            yield from ((row, entry.size // shares) for row in rows)
        elif entry.record:
            yield entry.record, entry.size
        elif "](#" not in first.text:
            has_links = "link" in labelled_kinds(entry.blocks[1:])
            is_listed = first.depth >= 0 or (first.kind == "item" and "](http" in first.text)
            is_titled = _LINKED_TITLE.match(first.text) and not _is_other_section(title)
            if (
                has_links
                or (is_listed and (of_papers or has_papers or is_titled))
                or is_cited(first)
            ):
                yield _doubtful(entry, definitions, of_papers), entry.size


def _doubtful(entry: Entry, definitions: Mapping[str, str], of_papers: bool) -> Record | Problem:
    """Return an unlinked entry as a paper if it has a bold title or an abstract, else a problem."""
    item = entry.blocks[0]
    if entry.size > MAX_ENTRY:
        return Problem("rejected", item.place, f"longer than the limit of {MAX_ENTRY:,} characters")
    record = record_of(entry.blocks, definitions) if of_papers else None
    if record and ((BOLD_TITLE.match(item.text) and record.title) or record.abstract):
        return record
    cause = f'not read, since it does not look like a paper: "{item.lines[0][1][:60]}"'
    return Problem("warning", item.place, cause)


def _under(heading: Heading, record: Record) -> Record:
    """Give the record its heading's venue, year and decision, unless it states others."""
    if record.venue is None and record.year in (None, heading.year or record.year):
        record.venue, record.decision = heading.venue, record.decision or heading.decision
    if record.year is None and (heading.venue is None or record.venue == heading.venue):
        record.year = heading.year
    return record
