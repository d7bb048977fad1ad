import csv
import datetime
import io
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from catalog import limits
from catalog.errors import InputError, NotPaperDataError, UsageError
from catalog.model import Link, Record
from catalog.readers import dispatch
from catalog.readers.inputs import Input

ROWS = [["Title", "Authors", "Year"], ["Tides, Sand", "Ada Loon; Bo Reed", 2021], ["Fog", "", 2020]]


def table(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        *(table(ROWS, separator) for separator in ",;\t|"),
        "sep=;\n" + table(ROWS, ";"),
        "```csv\n" + table(ROWS) + "```\n",
        table([["My reading, 2021"], [], ["Title", "My list"], *ROWS, [], ["Total", 2]]),
        table([["", " TITLE ", "Author(s)", "publication_year"], *(["", *r] for r in ROWS[1:])]),
        table([*ROWS[:2], *ROWS[::2]]),
        table([["题名", "作者", "年份"], *ROWS[1:]]).encode("gb18030"),
        table(ROWS, "\t").encode("utf-16"),
        workbook(Notes=[["Read me"]], Papers=[[], *ROWS]),
    ],
    ids=lambda content: repr(content[:20]),
)
def test_a_table_is_the_same_however_it_was_saved(parse, content):
    parsed = parse(content)
    assert [(r.title, r.year) for r in parsed.records] == [("Tides, Sand", 2021), ("Fog", 2020)]
    assert parsed.authors == ["Ada Loon", "Bo Reed"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        pytest.param(
            "key,title,year,month,day,journal,volume,pages,authors,pubmed_id",
            'rayyan-1,Tides,2021,6,1,Shore,3,1-9,"Loon, A. and Reed, B.",',
            id="Rayyan",
        ),
        pytest.param(
            "Title,Authors,Published Year,Published Month,Journal,Volume,Pages,Covidence #",
            'Tides,"Loon, A.; Reed, B.",2021,Jun,Shore,3,1-9,#1',
            id="Covidence",
        ),
        pytest.param(
            '"About the data"\nRank,Title,Source title,PubYear,Volume,Pagination,Authors',
            '9,Tides,Shore,2021,3,1-9,"Loon, A.; Reed, B."',
            id="Dimensions",
        ),
        pytest.param(
            "Cites,Authors,Title,Year,Source,Volume,StartPage,EndPage",
            '4,"A Loon, B Reed",Tides,2021,Shore,3,1,9',
            id="Publish or Perish",
        ),
        pytest.param(
            "Authors,Title,Publication,Volume,Number,Pages,Year",
            '"Loon, Ada; Reed, Bo; ",Tides,Shore,3,1,1-9,2021',
            id="Google Scholar",
        ),
        pytest.param(
            "Author full names,Title,Year,Source title,Volume,Page start,Page end,Source",
            '"Loon, Ada (5719039466); Reed, Bo (710218941)",Tides,2021,Shore,3,1,9,Scopus',
            id="Scopus",
        ),
        pytest.param(
            "title,authors,CITATION,Journal/Book",
            'Tides,"Loon A, Reed B.",Shore. 2021 Feb;3(2):1-9. doi: 10.5555/a.,Shore',
            id="PubMed",
        ),
        pytest.param(
            "UI,TI,SO,AU,YR", '7,Tides,"Shore. 3(2):1-9, 2021.","Loon A\n\nReed B",2021', id="Ovid"
        ),
        pytest.param(
            '"TITLE","Tides"\n"AUTHOR NAMES","Loon A.","Reed B."\n"SOURCE TITLE","Shore"',
            '"PUBLICATION YEAR","2021"\n"VOLUME","3"\n"FIRST PAGE","1"\n"LAST PAGE","9"',
            id="Embase by row",
        ),
        pytest.param(
            ",title,authors,year,journal,volume,pages,doi",
            "0,Tides,\"['Ada Loon', 'Bo Reed']\",2021.0,Shore,3.0,1-9,NaN",
            id="pandas",
        ),
        pytest.param(
            "author,title,year,journal,volume,pages,doi",
            "Loon A. B.Reed B.,Tides,2021,Shore,3,1-9,NA",
            id="EndNote through R",
        ),
    ],
)
def test_the_columns_of_each_tool_are_known(parse, header, row):
    record = parse(f"{header}\n{row}\n").only
    assert [name.family for name in record.authors] == ["Loon", "Reed"]
    assert (record.title, record.year, record.container) == ("Tides", 2021, "Shore")
    assert (record.volume, record.pages, record.doi) == ("3", "1-9", None)


def test_a_conference_download_names_its_venue_only_in_its_links(parse):
    record = parse(
        "type,name,virtualsite_url,speakers/authors,abstract\n"
        'Oral,Tides,https://icml.cc/virtual/2025/oral/1,"Ada Loon, Bo Reed",On sand.\n'
    ).only
    assert (record.title, record.venue, record.year, record.decision) == (
        *("Tides", "ICML", 2025, "oral"),
    )


def test_unknown_and_unusable_cells_stay_in_the_record(parse):
    record = parse("title,Mood,code,source,pmid,Mood\nTides,calm,yes,Embase,3.09E+07,dry\n").only
    assert (record.links, record.container, record.pmid) == ([], None, None)
    assert record.extra == {
        **{"Mood": "calm", "code": "yes", "source": "Embase", "pmid": "3.09E+07"},
        "Mood (column 6)": "dry",
    }


def test_a_map_names_what_the_aliases_do_not(parse):
    text = "Thing;Who;Year;Where\nTides;Ada Loon;7;https://a.org\nFog;Bo Reed;8;\n"
    with pytest.raises(NotPaperDataError, match=r"'Thing'.*--map COLUMN=title"):
        parse(text)
    columns = {"thing": "title", "Who": "author", "Year": "ignore", "Where": "code", "X": "doi"}
    parsed = parse(text, columns=columns)
    assert (parsed.titles, parsed.authors) == (["Tides", "Fog"], ["Ada Loon"])
    assert parsed.records[0].links == [Link("code", "https://a.org")]
    assert parsed.told == ["warning line 1: there is no column 'X' to map"]
    with pytest.raises(UsageError, match="no field 'titel2'"):
        parse(text, columns={"Thing": "titel2"})


def test_one_column_of_titles_keeps_its_commas(parse):
    assert parse("Title\nTides, Sand\nFog\n", "a.csv").titles == ["Tides, Sand", "Fog"]


def test_an_unclosed_quote_does_not_swallow_the_rows_below(parse):
    parsed = parse('title,year\n"Tides,2021\nFog,2020\n"Mist, Rain",2019\n')
    assert parsed.titles == ["Fog", "Mist, Rain"]
    assert parsed.told[0].startswith("rejected line 2: a quote is never closed")


@pytest.mark.parametrize(
    "text",
    [
        'title,year\n""Wet" sand, again",2021\n',
        'title,year\n"\\"Wet\\" sand, again",2021\n',
        'TI\tPY\n"Wet" sand, again\t2021\n',
    ],
)
def test_quotes_that_were_not_doubled_are_kept(parse, text):
    record = parse(text).only
    assert (record.title, record.year) == ('"Wet" sand, again', 2021)


def test_doubts_about_a_row_are_told(parse):
    told = parse("title,date\nTides,1/2/21\nFog,01/02/2020\nMist,03/04/2020\nA,2020,B\n").told
    assert [line.partition(":")[0] for line in told] == [f"warning line {n}" for n in (2, 3, 5)]
    assert "--map" in parse("Thing,abstract,year\nTides,On sand.,2020\n").told[0]


def test_a_cell_past_the_limit_costs_only_its_row(parse):
    parsed = parse(f"title,abstract\nFog,b\nTides,{'a' * (limits.MAX_FIELD + 1)}\nMist,c\n")
    assert parsed.titles == ["Fog", "Mist"]
    assert "line 3: a cell is longer than the limit" in parsed.told[0]


def test_a_workbook_gives_numbers_and_dates_as_text_and_reads_every_sheet(parse):
    rows = [["Title", "Date", "arXiv", "Volume"], [1984, datetime.date(2021, 2, 1), 2101.001, 3]]
    first, *others = parse(workbook(One=rows, Two=ROWS)).records
    assert (first.title, first.date, first.volume) == ("1984", "2021-02-01", "3")
    assert (first.arxiv, others[1].place) == ("2101.00100", "sheet Two, row 3")


def open_document(rows):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<a><table:table table:name="S">{rows}</table:table></a>')
    return data.getvalue()


def open_row(text, times=1):
    return (
        f'<table:table-row table:number-rows-repeated="{times}"><table:table-cell '
        f'table:number-columns-repeated="{times}" office:value-type="string">'
        f"<text:p>{text}</text:p></table:table-cell></table:table-row>"
    )


def with_row(row):
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(A=ROWS))) as source, zipfile.ZipFile(data, "w") as to:
        for name in source.namelist():
            to.writestr(name, source.read(name).replace(b"</sheetData>", row + b"</sheetData>"))
    return data.getvalue()


def test_an_open_document_sheet_is_read(parse):
    assert parse(open_document(open_row("Title") + open_row("Tides"))).titles == ["Tides"]


@pytest.mark.parametrize(
    "content",
    [
        with_row(b'<row r="900000"><c r="CA900000"><v>1</v></c></row>'),
        with_row(b'<row r="900000">' + b"<c><v>1</v></c>" * 90 + b"</row>"),
        open_document(open_row("x", 9000)),
    ],
    ids=["far cell", "cells without addresses", "repeated cells"],
)
def test_a_small_workbook_that_spans_a_huge_area_is_refused(parse, content):
    with pytest.raises(InputError, match="more than the limit"):
        parse(content)


CELL = st.text("ab ,;\t\"'=+@\n\\é", max_size=12).map(lambda text: text.strip() + "x")


@given(
    st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_cells_come_back_whole_and_without_their_guard(rows, separator, quoting):
    def guarded(cell):
        return f"'{cell}" if cell.lstrip("'")[0] in "=+-@\t" else cell

    written = [("title", "abstract"), *(map(guarded, row) for row in rows)]
    source = Input.of_bytes("a", table(written, separator, quoting=quoting).encode())
    records = [item for item in dispatch.read(source, "csv", {}) if isinstance(item, Record)]
    assert [(record.title, record.abstract) for record in records] == rows


def test_the_better_of_two_columns_for_a_field_wins_in_any_order(parse):
    header, row = ["First Author", "Authors", "Titles", "Title"], ["Loon", "Loon; Reed", "B", "A"]
    for rows in ([header, row], [header[::-1], row[::-1]]):
        parsed = parse(table(rows))
        assert (parsed.titles, parsed.authors) == (["A"], ["Loon", "Reed"])


def test_a_title_that_starts_like_a_footer_is_a_paper(parse):
    parsed = parse("title,year\nNotes: On Tides,2021\nTotal Recall,\nExported on 1 June,\n")
    assert parsed.titles == ["Notes: On Tides", "Total Recall"]


def test_a_row_is_placed_as_the_spreadsheet_numbers_it(parse):
    assert parse(workbook(A=[[], [], *ROWS])).records[0].place == "row 4"


def test_a_column_of_short_citations_gives_authors_and_year(parse):
    parsed = parse(
        "Author (Year),Title\nLoon et al. (2019),Herons\nReed & Dunn 2020a,Owls\nsee above,Gulls"
    )
    found = [(list(map(str, r.authors)), r.more_authors, r.year) for r in parsed.records]
    assert found == [(["Loon"], True, 2019), (["Reed", "Dunn"], False, 2020), ([], False, None)]
    (told,) = parsed.told
    assert "'see above' is not like" in told


def test_ovids_notes_are_no_part_of_a_title_in_its_tables(parse):
    record = parse('ORN,TI,SO,YR\n1,Herons at dusk. [Review] [12 refs],"Mud. 4(2):1-9",2019').only
    assert record.title.rstrip(".") == "Herons at dusk"
    assert record.extra["title notes"] == "[Review] [12 refs]"


@pytest.mark.parametrize(
    "names",
    [
        ["Ada McLoon", "José Réed", "Wei Li", "Bo J. Marsh"],
        ["XiaoLi Wang", "Ada LeLoon"],
        ["Ada Loon"],
    ],
)
def test_springers_authors_run_together(parse, names):
    text = f"Item Title,Item DOI,Authors\nShores and Sand,10.1234/a,{''.join(names)}\n"
    assert parse(text).authors == names
