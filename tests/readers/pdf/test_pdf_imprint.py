import random
import time

import pytest

from catalog.readers.pdf.citation import read_citation
from catalog.readers.pdf.front import without_genre
from catalog.readers.pdf.process import Line
from tests.readers.drawn_pdfs import FIRST_PAGE, PROSE, column, drawn, read

TITLE = "Tidal Sorting of Pebbles"


def published(head=(), foot=(), *pages):
    page = column(765, *head, size=8) + FIRST_PAGE + column(90, *foot, size=8)
    record = read(drawn(page, *pages))
    assert record.title == TITLE
    return record.venue, record.year


@pytest.mark.parametrize(
    ("line", "venue"),
    [
        ("Pond Studies 275 (2016) 1998–2010", "Pond Studies"),
        ("Pond Stud (2016) 102:1–20", "Pond Stud"),
        ("J. Pond Stud. 2016, 138, 1990-1999", "J. Pond Stud."),
        ("Pond Studies, 2016, Vol. 47, No. 1", "Pond Studies"),
        ("Pond Studies, 35(1), 2016, 1–9", "Pond Studies"),
        ("POND REVIEW LETTERS 116, 061102 (2016)", "Pond Review Letters"),
        ("POND REVIEW B 93, 2011 (2016)", "Pond Review B"),
        (
            "1998 IEEE TRANSACTIONS ON PONDS, VOL. 39, NO. 6, JUNE 2016",
            "IEEE Transactions on Ponds",
        ),
        ("436 | NATURE | VOL 521 | 28 MAY 2016", "Nature"),
        (
            "SCIENTIFIC REPORTS | (2016) 6:1234 | https://doi.org/10.1/s-2015-1",
            "Scientific Reports",
        ),
        ("PNAS | March 3, 2016 | vol. 112 | no. 9 | 2001–2006", "PNAS"),
        ("Quillon et al., Science 363, 1–4 (2016) 4 January 2016", "Science"),
        ("Quillon et al. ePond 2016;8:e123. DOI: 10.1000/ePond.2015", "ePond"),
        ("Ponds 176, 1–10, January 10, 2016 © 2015 Reed Inc.", "Ponds"),
        ("The Pond Journal, 875:1 (17pp), 2016 April 10", "The Pond Journal"),
        ("Annu. Rev. Ponds. 2016. 70:1–20", "Annu. Rev. Ponds."),
        ("Journal of Machine Learning Research 17 (2016) 1929-1958 Submitted 11/2014", "JMLR"),
        ("B. Reed et al. (Eds.): ECCV 2016, Part I, LNCS 9905, pp. 21–37, 2016.", "ECCV"),
        ("2016 IEEE Conference on Computer Vision and Pattern Recognition", "CVPR"),
        ("The Thirtieth AAAI Conference on Artificial Intelligence (AAAI-16)", "AAAI"),
        ("Published as a conference paper at ICLR 2016", "ICLR"),
        ("Proceedings of the Pond Symposium, pages 1–9, 2016", "Proceedings of the Pond Symposium"),
        ("Proc. Natl. Acad. Sci. 113, 1-9 (2016)", "PNAS"),
        ("Proceedings of the Pond Society 12 (2016) 1-9", "Proceedings of the Pond Society"),
        ("Downloaded 3 May 2021 | Pond Studies 12 (2016) 1-9", "Pond Studies"),
        ("978-1-5090-0001-1/16/$31.00 ©2016 IEEE", None),
        ("© The Author(s) 2016", None),
        ("Received: 3 May 2014 / Accepted: 9 June 2015 / Published online: 2 July 2016", None),
    ],
)
def test_a_head_or_foot_gives_venue_and_year(line, venue):
    assert published([line]) == published((), [line]) == (venue, 2016)


@pytest.mark.parametrize(
    "lines",
    [
        ["Received 3 May 2014; revised 1 June 2015; accepted 9 June 2015"],
        ["Downloaded from https://example.org/article/35/1/1 by guest on 12 March 2021"],
        ["This content downloaded from 192.0.2.1 on Tue, 12 Mar 2019 10:11:12 UTC"],
        ["Authorized licensed use limited to: Pond University. Downloaded on May 3,2021"],
        ["Preprint submitted to Pond Studies March 3, 2019"],
        ["Under review as a conference paper at ICLR 2020"],
        ["JOURNAL OF LATEX CLASS FILES, VOL. 14, NO. 8, AUGUST 2015"],
        ["MNRAS 000, 1–9 (2015)"],
        ["Date: May 3, 2014."],
        ["May 3, 2014 10:15 WSPC/INSTRUCTION FILE paper"],
        ["2010 Mathematics Subject Classification. Primary 68T05, 62H30."],
        ["1 A. Loon, Lanterns, Pond Studies 12 (1999) 1–10."],
        ["An earlier version of this paper appeared in", "Pond Studies 12 (2009) 1–10."],
        ["Salt Marsh Works, 2000 Reed Lane, Suite 12, 4 Pondville"],
        ["Pond Institute, Sydney, NSW 2006, 12 Marsh Road"],
        ["© 1996-2019 Pond Repository"],
        ["Received 3 May 2018", "© 2015 Reed Ltd"],
        ["36th Conference on Neural Information Processing Systems (NeurIPS 2022)."],
    ],
)
def test_other_dates_are_not_the_year(lines):
    assert published((), lines) == (None, None)


def test_a_citation_in_the_bodys_first_or_last_line_is_not_the_papers_own():
    cited = "Pond Studies 12, 436 (2009)."
    second = column(750, cited, *[PROSE] * 8) + column(170, *[PROSE] * 8, f"*{cited}")
    record = read(drawn(FIRST_PAGE + column(160, *[PROSE] * 3, cited), second))
    assert (record.venue, record.year) == (None, None)


def test_the_issue_outranks_the_copyright_and_the_online_date():
    foot = ["Published online 2 December 2015", "© 2015 Reed Ltd"]
    assert published(["Pond Studies 12 (2016) 1-9"], foot) == ("Pond Studies", 2016)


@pytest.mark.parametrize("server", ["bioRxiv", "medRxiv"])
@pytest.mark.parametrize(
    "stamp",
    [
        "{} preprint doi: https://doi.org/10.1101/2020.12.30.01; this version posted May 3, 2021.",
        "{} preprint first posted online May. 3, 2021; doi: http://dx.doi.org/10.1101/000001. The",
        "this version posted May 3, 2021. ; https://doi.org/10.1101/000001 doi: {} preprint",
    ],
)
def test_a_preprint_servers_stamp_gives_the_year_of_posting(server, stamp):
    head = [stamp.format(server), "copyright holder for this preprint is the author/funder."]
    for foot in ([], ["© 2015 Reed Ltd"], ["Preprint submitted to Pond Studies March 3, 2019"]):
        assert published(head, foot) == (server, 2021)


def test_the_doi_in_a_preprint_servers_stamp_ends_before_its_date():
    stamp = "bioRxiv preprint doi: https://doi.org/10.1101/000001; this version posted May 3, 2021."
    assert read(drawn(column(765, stamp, size=8) + FIRST_PAGE)).doi == "10.1101/000001"


def test_two_citations_that_disagree_give_no_year():
    assert published(["Pond Studies 12 (2016) 1-9"], ["Pond Studies 9 (2013) 1-9"])[1] is None


def test_the_journal_may_be_named_above_its_volume():
    head = ["POND STUDIES", "2016, VOL. 12, NO. 3, 1–10"]
    assert published(head) == ("Pond Studies", 2016)


def test_the_second_pages_running_head_counts():
    second = [(72, 760, 8, "M. Quillon / Pond Studies 12 (2016) 1-9"), *column(700, PROSE)]
    assert published((), (), second) == ("Pond Studies", 2016)


@pytest.mark.parametrize(
    "lines",
    [
        [f"Citation: Quillon M, Tarvick O (2016) {TITLE}.", "Ponds ONE 9(12): e1999."],
        [
            "Citation: Quillon, M.; Tarvick, O. Tidal Sort-",
            "ing of Pebbles. Ponds ONE 2016, 21, 3.",
        ],
        [f"To cite this article: Mara Quillon (2016) {TITLE},", "Ponds ONE, 12:3, 1-9"],
        ["Cite This: Ponds ONE 2016, 141, 123-130"],
    ],
)
def test_the_citation_that_a_page_asks_for_counts(lines):
    record = read(drawn(FIRST_PAGE + column(400, *lines, size=8)))
    assert (record.venue, record.year) == ("Ponds ONE", 2016)


def test_a_subtitle_that_the_citation_repeats_is_no_part_of_the_venue():
    cited = f"Cite this article: Mara Quillon (2016) {TITLE}: A Field Study. Ponds ONE, 12:3, 1-9"
    record = read(
        drawn([FIRST_PAGE[0], (72, 686, 8, "A Field Study"), *FIRST_PAGE[1:], (72, 400, 8, cited)])
    )
    assert (record.title, record.venue) == (f"{TITLE}: A Field Study", "Ponds ONE")


def test_a_year_is_always_one_that_the_line_holds():
    words = [
        "Pond",
        "Vol.",
        "12",
        "(2016)",
        "1999",
        ",",
        ";",
        ":",
        "|",
        "pp.",
        "1–9",
        "May",
        "et",
        "al.",
        "©",
        "Proceedings",
        "of",
        "\t",
        "(",
        "/",
    ]
    chance = random.Random(1)
    for _ in range(2000):
        line = " ".join(chance.choices(words, k=chance.randint(1, 12)))
        found = read_citation(line)
        assert not found or str(found.year) in line


@pytest.mark.parametrize("unit", ["a", "A, 1."])
def test_a_very_long_line_takes_no_time(unit):
    started = time.process_time()
    long = unit * (10_000 // len(unit))
    read(drawn([*FIRST_PAGE, (72, 60, 8, long)], column(700, "References", "1. 2019", long)))
    assert time.process_time() - started < 2


ABSTRACT = ["We show that " + PROSE, PROSE, PROSE + "."]
LICENCE = [
    "This is an open access article distributed under the terms of a licence, which",
    "permits any use of the work in any medium by anyone who may wish to make it,",
    "as long as those who wrote it are named in full in each copy that is made.",
]


def test_a_licence_is_not_the_abstract_nor_part_of_it():
    top, heading = FIRST_PAGE[:3], [(72, 400, 12, "*1 Introduction"), *column(380, *[PROSE] * 6)]
    licence, abstract = column(620, *LICENCE, size=9), column(560, *ABSTRACT, size=9)
    assert read(drawn(top + licence + heading)).abstract is None
    assert read(drawn(top + licence + abstract + heading)).abstract == " ".join(ABSTRACT)
    labelled = column(620, "*Abstract", *ABSTRACT, *LICENCE)
    assert read(drawn(top + labelled + heading)).abstract == " ".join(ABSTRACT)


def test_a_manuscripts_line_numbers_are_left_out():
    numbered = [
        line
        for number, (x, y, size, text) in enumerate(FIRST_PAGE, 1)
        for line in ((30, y, 6, str(number)), (x, y, size, text))
    ]
    assert read(drawn(numbered)).abstract == read(drawn(FIRST_PAGE)).abstract


def test_the_bodys_first_paragraph_is_not_an_abstract():
    body = [line for y in (620, 540, 460) for line in column(y, *ABSTRACT)]
    assert read(drawn(FIRST_PAGE[:3] + body)).abstract is None


def test_an_abstract_stops_at_any_heading_but_its_own():
    rest = [(72, 562, 10, "*Ponds and Tides"), *column(550, *ABSTRACT)]
    page = FIRST_PAGE[:3] + column(620, "*Abstract", *ABSTRACT) + rest
    assert read(drawn(page)).abstract == " ".join(ABSTRACT)
    parts = column(620, "*Abstract", "*Background", *ABSTRACT)
    parts += [(72, 550, 10, "*Results"), *column(538, *ABSTRACT)]
    assert read(drawn(FIRST_PAGE[:3] + parts)).abstract.count("We show") == 2


@pytest.mark.parametrize("text", [LICENCE[:1], [PROSE, PROSE], ["POND2016-1234"]])
def test_larger_text_of_another_kind_is_not_the_title(text):
    large = [(20, 770 - 20 * number, 18, line) for number, line in enumerate(text)]
    assert read(drawn(large + FIRST_PAGE)).title == TITLE


@pytest.mark.parametrize(
    "lines",
    [
        [(72, 670, 11, "MARA QUILLON, Pond University"), (72, 657, 11, "ODO TARVICK, Reed Labs")],
        [
            *((72, 670, 11, "Mara Quillon"), (400, 670, 11, "mq@example.org")),
            *((72, 657, 11, "Odo Tarvick"), (400, 657, 11, "ot@example.org")),
        ],
    ],
)
def test_authors_may_have_their_addresses_beside_them(lines):
    record = read(drawn([FIRST_PAGE[0], *lines, *FIRST_PAGE[3:]]))
    assert list(map(str, record.authors)) == ["Mara Quillon", "Odo Tarvick"]


@pytest.mark.parametrize(
    "line",
    [
        "Pond Studies, Vol. 3, No. 2, Impact Factor (2015): 6.391",
        "Pond Studies, Since 1987, Vol. 30",
        "Proc. of SPIE Vol. 2019 201901-1",
        "AIP Conf. Proc. 1997, 020003-1–020003-6",
        "2004\tPOND STUDIES\tVOLUME 12",
        "Pond Studies, Vol. 12\t2004",
    ],
)
def test_a_volume_a_page_or_a_boast_is_not_the_year(line):
    assert read_citation(line) is None


@pytest.mark.parametrize(
    ("line", "numbers"),
    [
        ("Pond Studies 275 (2016) 1998–2010", ("275", None, "1998-2010")),
        ("Pond Stud. 2016;44(2):101–115.", ("44", "2", "101-115")),
        ("Pond Stud (2016) 102:1–20", ("102", None, "1-20")),
        ("J. Pond Stud. 2016, 138, 1990-1999", ("138", None, "1990-1999")),
        ("Pond Studies, Vol. 12, pp. 1987–1999, 2016", ("12", None, "1987-1999")),
        ("Am. J. Ponds. 68:1978–1989, 2016", ("68", None, "1978-1989")),
        ("POND LETTERS, VOL. 39, NO. 6, JUNE 2016", ("39", "6", None)),
        ("POND REVIEW B 93, 061102 (2016)", ("93", None, None)),
        ("Quillon et al., Pond Adv. 2016; 5 : eaav1234", ("5", None, None)),
        ("Published online 3 May 2015; Pond Studies 12 (2016) 1-9", ("12", None, "1-9")),
        (
            "Published in final edited form as: Pond Res. 2016 March; 45(2): 1–9.",
            ("45", "2", "1-9"),
        ),
        ("Pond Studies, Volume 2016, Article ID 12345", (None, None, None)),
        ("KDD '16, August 13-17, 2016, San Francisco", (None, None, None)),
        ("B. Reed et al. (Eds.): ECCV 2016, LNCS 9905, pp. 21–37, 2016.", (None, None, None)),
    ],
)
def test_a_journals_line_gives_volume_issue_and_pages(line, numbers):
    record = read(drawn(column(765, line, size=8) + FIRST_PAGE))
    assert (record.year, record.volume, record.issue, record.pages) == (2016, *numbers)


def test_a_cover_sheets_copyright_is_not_the_year():
    cover = [(72, 700, 17, "Pond Repository"), *column(90, "© 2020 Pond University", size=8)]
    record = read(drawn(cover, FIRST_PAGE))
    assert (record.title, record.year) == (TITLE, None)


def test_a_stretched_line_is_not_cut_into_parts():
    words = ["POND", "LETTERS", "|", "(2016)", "11:2034"]
    foot = [(72 + 90 * at, 60, 8, word) for at, word in enumerate(words)]
    assert read(drawn(FIRST_PAGE + foot)).venue == "Pond Letters"


def test_a_label_close_above_the_title_is_not_part_of_it():
    line = Line(f"\x03RESEARCH ARTICLE\x04 {TITLE}", 17, "Times", 700, 0.1)
    assert without_genre(line) == TITLE


CITATION = "Pond Med. 2016;325(4):363-372."
ONLINE = "Published online December 20, 2015."


@pytest.mark.parametrize(
    ("lines", "doi"),
    [
        ([f"{CITATION} doi:10.1000/own", ONLINE], "10.1000/own"),
        ([CITATION], None),
    ],
)
def test_a_citation_alone_in_mid_page_outranks_the_online_date(lines, doi):
    record = read(drawn(FIRST_PAGE + column(400, *lines, size=7) + column(60, ONLINE, size=7)))
    assert (record.venue, record.year, record.volume, record.doi) == ("Pond Med", 2016, "325", doi)


def test_a_citation_in_a_paragraph_counts_by_the_papers_own_doi():
    def year(doi):
        text = column(400, PROSE, f"of pebbles. ({CITATION} doi:10.1000/{doi})")
        foot = column(60, "DOI: 10.1000/own", ONLINE, size=7)
        return read(drawn(FIRST_PAGE + text + foot)).year

    assert (year("own"), year("other")) == (2016, 2015)


@pytest.mark.parametrize(
    ("title", "above", "line"),
    [
        (TITLE, "This is a comment on:", CITATION),
        (TITLE, "References", CITATION),
        (TITLE, "Notes.", f"Loon A, Reed B. Lanterns. {CITATION}"),
        (TITLE, "Notes.", f"Related: {CITATION}"),
        (TITLE, "Published online 3 May 2018", CITATION),
        (f"Correction to: {TITLE}", "Notes.", CITATION),
    ],
)
def test_another_works_citation_in_mid_page_does_not_count(title, above, line):
    page = [(72, 700, 17, title), *FIRST_PAGE[1:], (72, 420, 9, above), (72, 390, 7, line)]
    record = read(drawn(page))
    assert (record.venue, record.volume) == (None, None)
    assert record.year != 2016


@pytest.mark.parametrize(
    "head",
    [
        ["PROCEEDINGS OF THE", "POND SOCIETY", "Volume 146, Number 3, March 2016, Pages 1–12"],
        ["PROCEEDINGS", "OF THE POND SOCIETY", "Volume 146, Number 3, March 2016"],
        ["Proceedings of the", "Pond Society 146 (2016) 1–12"],
    ],
)
def test_a_journals_name_may_take_two_lines(head):
    assert published(head) == ("Proceedings of the Pond Society", 2016)


def test_proceedings_that_come_out_a_year_late_have_their_printed_year():
    rights = "© The Author(s), under exclusive license to Springer Nature Switzerland AG 2023"
    series = "B. Reed et al. (Eds.): ECML PKDD 2022, LNAI 13000, pp. 3–19, 2023."
    assert published(foot=[rights, series]) == ("ECML PKDD", 2023)
    assert published(foot=[rights]) == (None, 2023)


@pytest.mark.parametrize(
    ("rule", "doi"), [([(115, 60, 10, "_")], "10.5555/12_7"), ([], "10.5555/12")]
)
def test_an_underscore_that_is_drawn_as_a_rule_stays_in_the_doi(rule, doi):
    foot = [(53.7, 60, 10, "doi:10.5555/12"), *rule, (118.5, 60, 10, "7")]
    record = read(drawn(FIRST_PAGE + foot))
    assert record.doi == doi
    assert doi in record.full_text[0]


@pytest.mark.parametrize(
    ("first", "y", "title"),
    [
        ("Tides and Pebbles:", 730, "Tides and Pebbles: Evidence from a Cold Beach"),
        ("Tides and Pebbles", 720, "Tides and Pebbles: Evidence from a Cold Beach"),
        ("Tides and Pebbles of the North", 750, "Tides and Pebbles of the North"),
    ],
)
def test_a_title_goes_on_in_a_smaller_line_right_under_it(first, y, title):
    lines = [(72, y, 20, first), (72, 700, 14, "Evidence from a Cold Beach")]
    assert read(drawn(lines + FIRST_PAGE[1:])).title == title
