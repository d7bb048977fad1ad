import textwrap
import time

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from catalog.errors import InputError
from catalog.model import Name, Record
from catalog.readers.inputs import Input
from catalog.readers.prose.references.typed_list import read, sniff

STYLES = {
    "APA": "Loon, A., & Reed, B. (2019). {}. Marsh Notes, 12(3), 45–67.",
    "MLA": "Loon, Ada, and Bo Reed. “{}.” Marsh Notes, vol. 12, no. 3, 2019, pp. 45–67.",
    "IEEE": 'A. Loon and B. Reed, "{}," Marsh Notes, vol. 12, no. 3, pp. 45-67, Mar. 2019.',
    "Vancouver": "Loon A, Reed B. {}. Marsh Notes. 2019 Mar 4;12(3):45-67.",
    "Chicago": "Loon, Ada, and Bo Reed. 2019. “{}.” Marsh Notes 12 (3): 45–67.",
    "Harvard": "Loon, A. and Reed, B. (2019) ‘{}’, Marsh Notes, 12(3), pp. 45–67.",
    "ACM": "Ada Loon and Bo Reed. 2019. {}. Marsh Notes 12, 3 (2019), 45–67.",
    "Nature": "Loon, A. & Reed, B. {}. Marsh Notes 12, 45–67 (2019).",
    "ACS": "Loon, A.; Reed, B. {}. Marsh Notes 2019, 12 (3), 45–67.",
    "LNCS": "Loon, A., Reed, B.: {}. Marsh Notes 12(3), 45–67 (2019)",
    "Elsevier": "A. Loon, B. Reed, {}, Marsh Notes 12 (2019) 45–67.",
    "Science": "A. Loon, B. Reed, {}. Marsh Notes 12, 45–67 (2019).",
    "finance": "Loon, A., and B. Reed, 2019, {}, Marsh Notes 12, 45–67.",
    "comma after": "Loon, A. & Reed, B. (2019). {}, Marsh Notes 12(3): 45–67.",
    "geology": "Loon, A., and Reed, B., 2019, {}: Marsh Notes, v. 12, p. 45–67.",
    "colons": "Loon A and Reed B. {}. Marsh Notes. 2019:12(3):45–67.",
    "slashes": "Loon, A./Reed, B. (2019): {}. Marsh Notes 12(3), 45–67.",
    "dashes": "Loon, A. – Reed, B. 2019. {}. — Marsh Notes 12: 45–67.",
    "no spaces": "Loon A;Reed B. {}. Marsh Notes. 2019;12:45–67.",
    "undotted": "Loon, A, and B Reed. {}. Marsh Notes 12:45–67; 2019.",
    "square brackets": "Loon, A. and Reed, B. [2019]: ‘{}’, Marsh Notes, 12, pp. 45–67.",
    "Markdown": "**Loon, A., & Reed, B.** (2019). {}. *Marsh Notes*, *12*(3), 45–67.",
}
TITLES = [
    "Herons at dusk: a count of 2001 nests",
    "Do frogs sleep? Evidence from three ponds",
    "Growth of E. coli in reeds, rushes and sedges",
    "Deep Wading",
]
MARKERS = ["", "{}. ", "[{}] ", "({}) ", "{}.\t", "- ", "•\t", "{} ", "<sup>{}</sup> "]
MARKERS += ["[{}]. ", "**{}**. ", "<{}> ", "[Loon et al. 201{}] "]


def records(text):
    items = read(Input.of_bytes("pasted", text.encode()), {})
    return [item for item in items if isinstance(item, Record)]


@pytest.mark.parametrize("style", STYLES)
def test_each_style_gives_the_same_facts(parse, style):
    parsed = parse("\n".join(map(STYLES[style].format, TITLES)))
    assert (parsed.format, parsed.titles, parsed.told) == ("references", TITLES, [])
    for record in parsed.records:
        assert [(name.given[0], name.family) for name in record.authors] == [
            ("A", "Loon"),
            ("B", "Reed"),
        ]
        source = (record.year, record.container, record.volume, record.pages)
        assert source == (2019, "Marsh Notes", "12", "45-67")


@given(
    style=st.sampled_from(sorted(set(STYLES) - {"Markdown"})),
    marker=st.sampled_from(MARKERS),
    width=st.integers(50, 140),
    gap=st.sampled_from(["\n", "\n\n", "\r\n"]),
    indent=st.sampled_from(["", "    "]),
    heading=st.sampled_from(["", "References\n", "## Works Cited\n\n", "7. BIBLIOGRAPHY\n"]),
)
@example(style="Vancouver", marker="", width=74, gap="\n", indent="    ", heading="")
@example(style="Vancouver", marker="", width=50, gap="\r\n", indent="    ", heading="")
def test_the_layout_changes_nothing(parse, style, marker, width, gap, indent, heading):
    entries = [
        textwrap.fill(
            marker.format(n) + STYLES[style].format(title), width, subsequent_indent=indent
        )
        for n, title in enumerate(TITLES, 1)
    ]
    parsed = parse(heading + gap.join(entries))
    assert [record.extra["reference"] for record in parsed.records] == [
        STYLES[style].format(title) for title in TITLES
    ]
    assert (parsed.titles, parsed.told) == (TITLES, [])


def test_a_paste_from_a_pdf_loses_its_page_number_and_its_hyphens(parse):
    parsed = parse(
        "[1] A. Loon and B. Reed. Counting herons with a simple experi-\n\n14\n\n"
        "ment. Marsh Notes, 12(3):45–\n67, 2019. doi: 10.5555/\nmn.2019.3.\n"
        "[2] C. Marsh. Frogs in the rain. In Pond Workshop,\n2020.\n"
    )
    assert parsed.titles == ["Counting herons with a simple experiment", "Frogs in the rain"]
    assert (parsed.records[0].pages, parsed.records[0].doi) == ("45-67", "10.5555/mn.2019.3")


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("van der Loon, A.-B., & Ørn, Ł., Jr.", [("A.-B.", "van der Loon"), ("Ł.", "Ørn")]),
        ("Loon AB, de Reed C", [("A. B.", "Loon"), ("C.", "de Reed")]),
        (
            "Loon, Ada May, Bo Reed, and Cy Ott.",
            [("Ada May", "Loon"), ("Bo", "Reed"), ("Cy", "Ott")],
        ),
        ("Ada Loon, Zorvan, and Bo Reed.", [("Ada", "Loon"), ("", "Zorvan"), ("Bo", "Reed")]),
        ("Löön, Ada, and Bo Reed.", [("Ada", "Löön"), ("Bo", "Reed")]),
        ("Anonymous.", []),
        ("Loon AB., Reed C.", [("A. B.", "Loon"), ("C.", "Reed")]),
        ("LOON Ada, REED Bo C.", [("Ada", "LOON"), ("Bo C.", "REED")]),
        ("Loon A, zorvan odo, Reed B.", [("A.", "Loon"), ("odo", "zorvan"), ("B.", "Reed")]),
        ("Loon, A. [et al.]", [("A.", "Loon"), "others"]),
        ("Loon, A., et al.", [("A.", "Loon"), "others"]),
        ("Loon, A., Reed, B., . . . Ott, C.", [("A.", "Loon"), ("B.", "Reed"), "others"]),
        ("Loon A, et al; Heron Study Group.", [("A.", "Loon"), "Heron Study Group", "others"]),
        ("Pond Research Institute.", ["Pond Research Institute"]),
        ("Friends of the Herons and Egrets.", ["Friends of the Herons and Egrets"]),
    ],
)
def test_names_are_read_in_each_form(byline, names):
    (record,) = records(f"{byline} (2019). Herons at dusk. Marsh Notes, 12, 45.")
    assert [name.literal or (name.given, name.family) for name in record.authors] == names
    assert record.title == "Herons at dusk"


@pytest.mark.parametrize(
    ("entry", "facts"),
    [
        (
            "Loon, A. (2019). Herons. In B. Reed (Ed.), Birds of ponds (pp. 1–9). Pond Press.",
            {"container": "Birds of ponds", "editors": [Name("B.", "Reed")], "type": "chapter"},
        ),
        (
            "A. Loon, Herons. Oxford, U.K.: Pond Press, 2019.",
            {"publisher": "Pond Press", "container": None, "year": 2019},
        ),
        ("Loon, A. (2019). Herons (2nd ed.). Pond Press.", {"edition": "2"}),
        ("A. Loon, Herons in Proceedings of the Pond Workshop, (2019).", {"year": 2019}),
        ("Loon, A.: Herons, Marsh Notes, 3, 1–9, 2019.", {"container": "Marsh Notes"}),
        ("Loon, A.: Herons, in: ICLR, https://doi.org/10.5555/12, 2019.", {"year": 2019}),
        ("Loon, A. 2019. Herons In: Pond Workshop.", {"container": "Pond Workshop"}),
        ("Loon A B C, 2019 “Herons” Marsh Notes 3 1–9", {"year": 2019}),
        ("Loon, Ada, and Bo Reed\n2019 Herons. Marsh Notes 3:1–9.", {"year": 2019}),
        ("Loon, A. (Ed.). (2019). Herons. Pond Press.", {"authors": []}),
        ("A. Loon. Herons. arXiv preprint arXiv:1901.00001, 2020.", {"arxiv": "1901.00001"}),
        ("Loon A. Herons. Marsh Notes. 2019;3:2001-7. PMID: 123.", {"year": 2019, "pmid": "123"}),
        ("Loon, A. Herons. J. Marsh Res. 3, 1999 (2019).", {"year": 2019, "pages": "1999"}),
        ("Loon, A. (n.d.). Herons. Retrieved May 5, 2020, from http://example.org", {"year": None}),
        ("Loon, Ada. “Herons.” Marsh Blog, www.example.org. Accessed 5 May 2020.", {"year": None}),
        ("Loon, A. (2019). Herons. Something or other.", {"container": None, "publisher": None}),
        (
            "Loon, A. (2019). Herons. https://doi.org/10.5555/1(19)3<1:h>2.0.co;2.",
            {"doi": "10.5555/1(19)3<1:h>2.0.co;2", "links": []},
        ),
        ("Loon A. 2019. Herons, pp. 1–9.", {"container": None, "pages": "1–9"}),
        ("Loon A: Herons; in: Pond Workshop. 2019 p. 1–9.", {"year": 2019, "pages": "1–9"}),
        ("Loon AB. Herons, Proceedings of the 38th Pond Workshop, 2019.", {"year": 2019}),
        ("Loon A (2019) “Herons” Journal of Ponds (vol. 3)", {"volume": "3"}),
        (
            "Loon AB. Herons. [Review] Marsh Notes. 3(1):1-9, 2019 Jan.",
            {"container": "Marsh Notes"},
        ),
        ("张三, 李四. Herons[J]. 池塘学报, 2019, 3(1): 1-9.", {"container": "池塘学报"}),
    ],
)
def test_a_field_is_filled_only_where_the_entry_gives_it(entry, facts):
    (record,) = records(entry)
    assert {field: getattr(record, field) for field in ["title", *facts]} == {
        "title": "Herons",
        **facts,
    }


def test_a_journal_is_not_taken_for_the_title_that_a_style_leaves_out(parse):
    parsed = parse("[1] A. Loon, J. Chem. Phys. 98, 5648 (1993).")
    assert (parsed.only.title, parsed.only.container) == (None, "J. Chem. Phys.")
    assert (parsed.authors, parsed.told) == (
        ["A. Loon"],
        ["warning line 1: the reference gives no title"],
    )


def test_a_long_dash_repeats_the_authors_above():
    found = records("Loon, Ada. Herons. Pond Press, 2019.\n———. Egrets. Pond Press, 2020.")
    assert [record.authors for record in found] == [[Name("Ada", "Loon")]] * 2


@pytest.mark.parametrize("marker", ["", "{}. "])
def test_an_unreadable_entry_is_reported_with_its_line(parse, marker):
    lines = [STYLES["APA"].format(title) for title in TITLES]
    lines.insert(2, "Ask the librarian about that 1998 one.")
    parsed = parse("\n".join(marker.format(n) + line for n, line in enumerate(lines, 1)))
    assert parsed.titles == TITLES
    assert parsed.told == [
        'rejected line 3: cannot read the reference "Ask the librarian about that 1998 one.": '
        "it does not start with its authors"
    ]


ABSTRACT = "We count the herons of a marsh at dusk, and find that there are more than before. " * 6


@pytest.mark.parametrize(
    "text",
    [
        "Deep Wading\nHerons at Dusk\nFrogs, Toads and Newts",
        "Deep Wading for Herons (2019)\nPebNet: sorting pebbles by size (2020)",
        "Deep Wading. Ada Loon, Bo Reed. ICML 2019.\nHerons at Dusk. Cy Ott. ICML 2020.",
        "Ada Loon, Bo Reed, Cy Ott, Di Quillon\nA Count of Herons at Dusk\nICML 2019",
        "Ada Loon, Bo Reed\nHerons at Dusk\nICML 2019",
        f"{ABSTRACT}\n\n{ABSTRACT}",
        f"{STYLES['APA'].format('Herons')}\n{ABSTRACT}",
        f"{STYLES['APA'].format('Herons')} {ABSTRACT}",
        "Loon and Reed (2019) showed that herons wade. They also fly.",
        f"# Heron counter\n\n{ABSTRACT}\n\n## References\n\n{STYLES['APA'].format('Herons')}",
        f"- {STYLES['APA'].format('Herons')} [[code]](https://example.org/herons)",
        f"- {STYLES['APA'].format('Herons')}\n  - Code: https://example.org/herons",
    ],
)
def test_other_text_is_not_claimed(text):
    assert not sniff(text)


def test_a_named_format_reads_the_list_at_the_end_of_a_document(parse):
    parsed = parse(
        f"{ABSTRACT}\n\nReferences\n{STYLES['APA'].format('Herons')}", format="references"
    )
    assert parsed.titles == ["Herons"]
    assert parsed.told == ["warning line 1: not read: the text above the heading"]


@given(
    st.lists(st.sampled_from([*" \n.,:()[]*“”—1", "Loon", "A.", "2019", " et al.", "In ", "& "]))
)
def test_any_text_is_read_or_refused(pieces):
    text = "Loon, A. " + "".join(pieces)
    try:
        found = records(text)
    except InputError:
        return
    assert all(record.extra["reference"] and record.place for record in found)


@pytest.mark.parametrize("piece", ["A. ", "Loon, A., ", "*a ", "[", "“a ", "1, ", "Aa\n"])
def test_long_runs_take_little_time(piece):
    started = time.process_time()
    sniff("Loon, A. (2019). " + piece * 30_000)
    assert time.process_time() - started < 2


def test_a_title_of_one_word_and_a_colon_is_no_author():
    (record,) = records("Li WY, Reed B. PebNet: sorting pebbles. Marsh Notes. 2019;3:1-9.")
    assert (record.title, record.authors[1:]) == ("PebNet: sorting pebbles", [Name("B.", "Reed")])


@pytest.mark.parametrize(
    "entry",
    [
        "Loon A 2019 Herons at dusk Marsh Notes vol 3 pp 1–9",
        "Deep Wading. Pond Press, 2019.",
    ],
)
def test_an_entry_is_rejected_rather_than_given_its_source_as_a_title(entry):
    assert [r.title for r in records(f"1. {STYLES['APA'].format('Egrets')}\n2. {entry}")] == [
        "Egrets"
    ]


@pytest.mark.parametrize(
    ("entry", "title", "year"),
    [
        ("Orwell, George. 1984. Secker & Warburg, 1949.", "1984", 1949),
        ("Orwell, George. *1984*. Secker & Warburg, 1949.", "1984", 1949),
        ("Orwell, George. 1949. 1984. London: Secker & Warburg.", "1984", 1949),
        ("Orwell, G. (1949). 1984. Secker & Warburg.", "1984", 1949),
        (
            "Loon, Ada B. 2001: A Marsh Odyssey. Oxford: Pond Press, 1968.",
            "2001: A Marsh Odyssey",
            1968,
        ),
        ("Loon, Ada. 2019. Herons in wet places, 1990.", "Herons in wet places", 2019),
        ("Loon, Ada. 2019. Herons. Pond Workshop, 2018.", "Herons", 2019),
    ],
)
def test_a_number_after_the_authors_is_the_title_only_where_a_year_follows(entry, title, year):
    (record,) = records(entry)
    assert (record.title, record.year) == (title, year)


def test_footnotes_give_each_work_once_and_no_quoted_page(parse):
    parsed = parse(
        "1. Ada Loon and Bo Reed, “Herons at Dusk,” Marsh Notes 12, no. 3 (2019): 46.\n"
        "2. Ibid., 47.\n"
        "3. Odo Tarvick, Interior Fenland (Oxford: Pond Press, 2016), 315–16.\n"
        "4. Loon and Reed, “Herons,” 48.\n"
        "5. Cy Ott, Life, Death and Small Things, trans. Bo Reed (Pond Press, 2020), 4.\n"
        "6. Cy Ott, “Wading,” in Pond Essays, ed. Bo Reed (Oxford: Pond Press, 2011), 7.\n"
    )
    assert [(r.title, len(r.authors), r.year, r.container, r.pages) for r in parsed.records] == [
        ("Herons at Dusk", 2, 2019, "Marsh Notes", None),
        ("Interior Fenland", 1, 2016, None, None),
        ("Life, Death and Small Things", 1, 2020, None, None),
        ("Wading", 1, 2011, "Pond Essays", None),
    ]
    assert parsed.told == [
        'skipped line 2: a note that cites a work again: "Ibid., 47."',
        'skipped line 4: a note that cites a work again: "Loon and Reed, “Herons,” 48."',
    ]


@pytest.mark.parametrize("signal", ["See", "See also", "Cf."])
def test_the_signal_before_a_footnote_is_no_part_of_a_name(signal):
    (record,) = records(f"1. {signal} Ada Loon, Herons at Dusk (Oxford: Pond Press, 2016), 3.")
    assert (record.authors, record.title) == ([Name("Ada", "Loon")], "Herons at Dusk")


NOTE = "1. Ada Loon, “Herons at Dusk,” Marsh Notes 12, no. 3 (2019): 46.\n2. "


@pytest.mark.parametrize("between", ["; ", "; see also ", ", which is dated; ", "; Ibid., 9; "])
def test_a_footnote_that_cites_two_works_gives_both_and_no_third(parse, between):
    first = "Mara Quillon, The Tide (Oxford: Pond Press, 2004), 18"
    parsed = parse(f"{NOTE}{first}{between}Odo Tarvick, Fog and Empire (Leeds: Reed, 2011), 4.")
    assert [(r.title, str(*r.authors), r.year) for r in parsed.records[1:]] == [
        ("The Tide", "Mara Quillon", 2004),
        ("Fog and Empire", "Odo Tarvick", 2011),
    ]


def test_a_footnote_to_a_chapter_gives_its_book_and_editors(parse):
    note = "See Odo Tarvick, “Fog and Mist,” in Shores, ed. Bo Reed (Oxford: Pond Press, 2018), 12."
    work = parse(NOTE + note).records[1]
    assert (work.title, work.container, work.year) == ("Fog and Mist", "Shores", 2018)
    assert (str(*work.editors), work.publisher) == ("Bo Reed", "Pond Press")


@pytest.mark.parametrize(
    ("bracket", "edition"),
    [
        ("2nd ed., pp. 10–30", "2"),
        ("6th ed., Vol. 1, pp. 10–30", "6"),
        ("Rev. ed., pp. 10–30", None),
    ],
)
def test_the_bracket_after_a_books_title_is_no_part_of_it(parse, bracket, edition):
    work = parse(f"Loon, A. (2018). Fog. In B. Reed (Ed.), Cold shores ({bracket}). Wiley.").only
    assert (work.container, work.edition, work.pages) == ("Cold shores", edition, "10-30")


def test_a_title_does_not_end_inside_a_bracket(parse):
    work = parse("Loon, A. (2018). Fog (Part 1. Rivers). Marsh Notes, 3(1), 1-9.").only
    assert (work.title, work.container) == ("Fog (Part 1. Rivers)", "Marsh Notes")


@pytest.mark.parametrize(
    "reference",
    [
        "Loon A, B Reed, CD Dunn 2019 Herons: a count. Marsh Notes 12:45–67.",
        "Loon, A., and Reed, B., Herons: a count, Marsh Notes 12 no. 4 (2019) 45–67.",
        "LOON, A., Herons: a count, Marsh Notes, v. 12, n. 4, pp. 45–67, 2019.",
        "Loon A, Reed B. Herons: a count.J Marsh Res. 2019;12(4):45-67.",
        "****Loon A**, **Reed B****. **2019**. Herons: a count. *Marsh Notes* **12**: 45–67.",
        "Loon, A. 2019. Herons: a count. Pp. 45–67 in *Proceedings of the Marsh Conference*.",
    ],
)
def test_sparse_punctuation_still_parts_authors_title_and_source(parse, reference):
    parsed = parse(reference, format="references")
    record = parsed.only
    assert (record.authors[0].family.title(), record.title) == ("Loon", "Herons: a count")
    assert (record.year, parsed.told) == (2019, [])


HERONS = "Loon, A. (2019). Herons at dusk. Marsh Notes, 12(3), 45-67.\n"


@pytest.mark.parametrize(
    ("entry", "first"),
    [
        ("marsh, bell. Wading in Mud. Routledge, 1994.", "bell marsh"),
        ("marsh, b. (1994). Wading in Mud. Routledge.", "b. marsh"),
        ("marsh, b., & Reed, B. (1994). Wading in Mud. Routledge.", "b. marsh"),
        ("Reed, B., & marsh, b. (1994). Wading in Mud. Routledge.", "B. Reed"),
        ("bell marsh and Bo Reed. 1994. Wading in Mud. Routledge.", "bell marsh"),
        ("3GPP, “Wading in Mud,” Tech. Rep. 38, 1994.", "3GPP"),
        ("Reed, Bo. Wading in Mud. 1903. Dover, 1994.", "Bo Reed"),
        ("Reed, B. (1994, May 3). Wading in Mud [Conference presentation]. Pond Days.", "B. Reed"),
    ],
)
def test_an_entry_with_an_unusual_name_or_note_is_a_paper_of_its_own(parse, entry, first):
    above, record = parse(f"{HERONS * 4}{entry}\n").records[3:]
    assert (record.title, str(record.authors[0]), record.year) == ("Wading in Mud", first, 1994)
    assert above.extra["reference"] == HERONS.strip()


def test_an_unreadable_entry_in_lower_case_is_reported_and_not_joined_to_the_one_above(parse):
    parsed = parse(f"{HERONS * 5}e-Ponds. Wading in Mud. Routledge, 1994.\n")
    assert len(parsed.records) == 5
    assert "line 6: cannot read" in parsed.told[0]


@pytest.mark.parametrize("publisher", ["Pond UP", "Crossing Press", "U of Leeds P"])
def test_mla_names_an_essays_book_and_then_its_publisher(parse, publisher):
    record = parse(f'Reed, Bo. "Wading in Mud." Shores, {publisher}, 1994, pp. 12-19.').only
    assert (record.container, record.publisher, record.pages) == ("Shores", publisher, "12-19")


def test_a_cvs_heading_is_no_part_of_the_entry_above(parse):
    parsed = parse(f"Journal articles\n• {HERONS}Conference papers\n• {HERONS}")
    assert [record.extra["reference"] for record in parsed.records] == [HERONS.strip()] * 2
