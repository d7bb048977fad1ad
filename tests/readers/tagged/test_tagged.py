import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.model import Link, Name, Reference


def ris(*lines):
    return "\n".join(["TY  - JOUR", "TI  - Tides", *lines, "ER  - ", ""])


def test_ris_gives_all_that_it_has(parse):
    record = parse(
        ris(
            *("A1  - Quillon, Mara, Jr.", "AU  - Office of Ponds,", "JO  - Tide Lett."),
            *("JF  - Tide Letters", "PY  - 2021///", "DA  - 2021/06/14/", "SP  - 10", "EP  - 19"),
            *("AB  - Levels of", "IL - 6 rose.", "", "They fell.", "KW  - Models, Biological"),
            *("*sand", "SN  - 12345679 (ISSN)", "SN  - 978-3-16-148410-0", "LA  - English"),
            "L1  - https://example.org/a.pdf",
        )
    ).only
    assert record.authors == [Name("Mara", "Quillon", "Jr."), Name(literal="Office of Ponds")]
    assert (record.container, record.date, record.pages) == ("Tide Letters", "2021-06-14", "10-19")
    assert record.abstract == "Levels of IL - 6 rose. They fell."
    assert record.keywords == ["Models, Biological", "sand"]
    assert (record.issn, record.isbn) == ("1234-5679", "978-3-16-148410-0")
    assert record.links == [Link("pdf", "https://example.org/a.pdf")]
    assert (record.extra["LA"], record.extra["JO"]) == ("English", "Tide Lett.")


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        (["DB  - Scopus", "C2  - 123"], "123"),
        (["DB  - Medline", "UR  - https://www.embase.com/a", "C5  - 123"], "123"),
        (["C3  -  PUBMED 123,EMBASE 456"], "123"),
        (["DB  - Ovid MEDLINE(R)", "ID  - 123"], "123"),
        (["DP  - NLM", "AN  - 123"], "123"),
        (["DB  - Embase", "AN  - 123", "ID  - 123"], None),
        (["DB  - PubMed Central", "AN  - 123"], None),
        (["DP  - NLM", "ID  - 123"], None),
    ],
)
def test_a_number_is_a_pubmed_id_only_where_its_database_says_so(parse, lines, pmid):
    assert parse(ris(*lines)).only.pmid == pmid


def test_tags_that_rayyan_joins_on_one_line_are_parted(parse):
    record = parse(ris("DO  - 10.5555/a     LK  - https://example.org/b")).only
    assert (record.doi, record.links[0].url) == ("10.5555/a", "https://example.org/b")


def test_ris_without_end_lines_loses_no_record(parse):
    parsed = parse("TY - JOUR\nTI - Tides\n\n2. \nTY - BOOK\nTI - Fog\nT2 - Weather Series")
    assert parsed.titles == ["Tides", "Fog"]
    assert (parsed.records[1].series, parsed.records[1].container) == ("Weather Series", None)
    assert "may be cut short" in parsed.told[0]


def test_records_that_ran_together_are_pointed_out(parse):
    assert "more than one TI line" in parse(ris("AU  - Loon, A", "TI  - Fog")).told[0]


def test_ovid_parts_its_records_with_numbers(parse):
    record = "<{}. >\nUI  - 7\nTI  - {}\nSO  - Tide Letters. 12(3):45-9, 2018 Mar.\nAU  - Loon A.\n"
    record += "IS  - 1234-5679\nYR  - 2018\n\n"
    parsed = parse(record.format(1, "Tides") + record.format(2, "Fog"))
    first = parsed.records[0]
    assert (parsed.titles, parsed.told) == (["Tides", "Fog"], [])
    assert (first.container, first.volume, first.issue) == ("Tide Letters", "12", "3")
    assert (first.year, first.issn, first.pages) == (2018, "1234-5679", "45-49")


def test_medline_keeps_the_order_of_people_and_groups(parse):
    parsed = parse(
        "PMID- 7\nDP  - 1998 Dec-1999 Jan\nTI  - Tides\nAU  - Loon AB\nCN  - Shore Study\n"
        "FAU - Quillon, Mara\nAU  - Quillon M\nAID - S1 [pii]\nAID - 10.5555/a\n      bc [doi]\n"
    )
    assert parsed.authors == ["A. B. Loon", "Shore Study", "Mara Quillon"]
    assert (parsed.only.year, parsed.only.doi, parsed.only.pmid) == (1998, "10.5555/abc", "7")


def test_endnote_tagged_keeps_paragraphs_and_refer_ends_at_them(parse):
    tagged = parse("%0 Book Section\n%T Tides\n%B Shores\n%X One.\n\nTwo.\n%K a\nb\n%F key1\n").only
    assert (tagged.type, tagged.container, tagged.abstract) == ("chapter", "Shores", "One. Two.")
    assert (tagged.keywords, tagged.citation_key) == (["a", "b"], "key1")
    refer = parse("%A Ada Loon\n%T Tides\n\n%A Bo Reed\n%T Fog\n")
    assert [str(record.authors[0]) for record in refer.records] == ["Ada Loon", "Bo Reed"]


def test_web_of_science_plain_text(parse):
    parsed = parse(
        "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Loon, A\n   Reed, B\n"
        "AF Loon, Ada\n   Reed, Bo\nTI Tides on\n   shores\nSO TIDE LETTERS\n"
        "DT Article; Proceedings Paper\nDE tides; wet\n   sand\n"
        "CR Marsh C, 1999, SHORE, V1, P2, DOI 10.5555/m\n   Marsh C, 1990, FOG\n"
        "TC 4\nPD JAN 15\nPY 2020\nBP 1\nEP 9\nUT WOS:1\nER\n\nEF\n"
    )
    record = parsed.only
    assert (parsed.format, parsed.authors, parsed.told) == ("wos", ["Ada Loon", "Bo Reed"], [])
    assert (record.title, record.date, record.pages) == ("Tides on shores", "2020-01-15", "1-9")
    assert (record.type, record.keywords) == ("paper-conference", ["tides", "wet sand"])
    assert (record.references, record.citations) == ([Reference(doi="10.5555/m")], 4)


def test_refworks_tagged(parse):
    parsed = parse(
        "RT Journal Article\nA1 张三;李四;\nT1 潮汐\nYR 2020\nK1 海;沙\n\nRT Book\nT1 Fog\n"
    )
    assert (parsed.titles, parsed.authors) == (["潮汐", "Fog"], ["张三", "李四"])
    assert parsed.records[0].keywords == ["海", "沙"]


WORDS = st.lists(st.text("abcé", min_size=1, max_size=8), min_size=1, max_size=9)


@given(st.lists(WORDS, min_size=1, max_size=4), st.sampled_from([" ", "\n", "\r\n      "]))
def test_wrapping_changes_no_title(parse, titles, gap):
    text = "".join(f"TY  - JOUR\nTI  - {gap.join(words)}\nER  -\n" for words in titles)
    assert parse(text).titles == [" ".join(words) for words in titles]


@pytest.mark.parametrize(
    "text",
    [
        "%0 Edited Book\n%A Loon, Ada\n%T Shores\n",
        "%0 Edited Book\n%A Loon, Ada\n%E Reed, Bo\n%T Shores\n",
        "TY  - EDBOOK\nAU  - Loon, Ada\nTI  - Shores\nER  - \n",
        "RT Book, Edited\nA1 Loon, Ada\nT1 Shores\nYR 2020\n",
    ],
)
def test_an_edited_books_authors_are_its_editors(parse, text):
    record = parse(text).only
    assert (record.authors, record.editors) == ([], [Name("Ada", "Loon")])


def test_a_reports_number_is_no_isbn(parse):
    record = parse("%0 Report\n%A Loon, Ada\n%T Shores\n%@ TR-314\n").only
    assert (record.issue, record.isbn) == ("TR-314", None)


@pytest.mark.parametrize(
    "text",
    [
        "%0 Thesis\n%A Loon, Ada\n%T Shores\n%B Department of Sand\n%V M.Sc.\n",
        "RT Dissertation/Thesis\nA1 Loon, Ada\nT1 Shores\nVO M.Sc.\n",
    ],
)
def test_a_thesis_has_its_degree_for_a_volume(parse, text):
    record = parse(text).only
    assert (record.type, record.extra["genre"]) == ("thesis", "M.Sc.")
    assert (record.volume, record.series, record.container) == (None, None, None)
