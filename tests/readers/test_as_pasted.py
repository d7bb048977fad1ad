"""Lists and references as people paste them: none may lose, invent or misname a paper."""

import pytest

from catalog.errors import InputError

ONE = (
    "Waves sort the pebbles of a beach by size, but nobody has measured how fast. We painted four "
    "thousand pebbles and followed them for a winter. We find that the small ones climb the beach."
)
TWO = (
    "Harbour lanterns fade in fog sooner than their makers claim. We hung sixty of them along a "
    "pier. Our results show that amber glass doubles the distance at which a lantern is seen."
)
TITLES = ["Tidal Sorting of Pebbles", "Lanterns Are Hard to See in Fog"]
APA = "Vane, U. (2018). Counting geese at dawn. Bird Notes, 2, 10-20.\n"


@pytest.mark.parametrize(
    "abstract",
    [
        "This essay reads the marsh songs against the enclosure acts, whose boundaries they keep.",
        "A graph is marshy if its cycles have chords. It is shown that marshy graphs are perfect.",
        "The protein Pnd1 binds reed genes and represses them, so that its loss hastens flowering.",
        "Wir untersuchen, wie Wellen Kiesel sortieren, und zeigen, dass die kleinen wandern.",
    ],
)
def test_an_abstract_of_any_field_loads(parse, abstract):
    assert parse(abstract).only.abstract == abstract


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_structured_abstract_is_one_paper(parse, gap):
    parts = [f"BACKGROUND {ONE}", f"METHODS {TWO}", f"CONCLUSIONS {ONE}", "FUNDING A pond trust."]
    assert parse(gap.join(parts)).only.abstract == " ".join(parts)


def test_a_part_right_below_may_have_any_name(parse):
    assert len(parse(f"AIM {ONE}\nDATA SOURCES {TWO}\nCONCLUSION {ONE}").records) == 1


@pytest.mark.parametrize("first", [ONE, f"AIM {ONE}\n\nCONCLUSION {ONE}"])
def test_a_part_may_also_open_the_next_abstract(parse, first):
    assert len(parse(f"{first}\n\nSTUDY DESIGN {TWO}").records) == 2


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\nAbstract: "])
@pytest.mark.parametrize(
    "style",
    [
        "Loon, A., & Reed, B. (2019). {}. Marsh Notes, 12(3), 45-67.",
        'A. Loon and B. Reed, "{}," in Marsh Notes, vol. 12, no. 3, pp. 45-67, March 2019.',
        "Loon A, Reed B. {}. Marsh Notes. 2019;12(3):45-67.",
    ],
)
def test_a_reference_and_its_abstract_are_one_paper(parse, style, gap):
    pairs = list(zip(TITLES, [ONE, TWO], strict=True))
    found = parse("\n\n".join(style.format(title) + gap + abstract for title, abstract in pairs))
    assert [(each.title, each.abstract) for each in found.records] == pairs
    assert (found.authors, found.records[1].year) == (["A. Loon", "B. Reed"], 2019)


def test_an_unreadable_reference_is_no_abstract(parse):
    with pytest.raises(InputError, match="not a list of papers"):
        parse(APA + "Standard for the wiring of pond networks, Std 802-2016, 2016.", format="list")


def test_sciencedirect_text_in_an_unknown_layout_is_named(parse):
    link = "(https://www.sciencedirect.com/science/article/pii/S1)"
    with pytest.raises(InputError, match="ScienceDirect"):
        parse(f"Ada Loon,\nTides,\nPond Letters,\nIn press,\n{link}\nAbstract: {ONE}")


@pytest.mark.parametrize(
    "layout",
    [
        "[{n}] arXiv:2301.0000{n} [pdf, html, other]\n{title}\nAda Loon, Bo Reed\n{abstract}\n",
        "## {title}\n### Abstract\n{abstract}\n### Link\n{url}",
        "### {title}\n#### Paper\n{url}\n#### Code\nhttps://github.com/a/p{n}",
        "<details>\n<summary>{title}</summary>\n\n- [Paper]({url})\n\n{abstract}\n</details>",
        "> **{title}**\n> Ada Loon, Bo Reed\n> [Paper]({url})\n",
        "{title}. [paper]({url})\n",
        "Ada Loon, Bo Reed. {title}. ICML 2021. [[paper]]({url})\n",
        "- **[Survey]** {title} [[paper]]({url})",
        "- [**PebNet**] {title} [[paper]]({url})",
        "- 🔥 **NEW** {title} [[paper]]({url})",
    ],
)
def test_layouts(parse, layout):
    entries = [
        layout.format(n=n, title=title, abstract=ONE, url=f"https://arxiv.org/abs/2301.0000{n}")
        for n, title in enumerate(TITLES, 1)
    ]
    found = parse("\n".join(entries))
    assert found.titles == TITLES
    for n, each in enumerate(found.records, 1):
        assert (each.arxiv or each.links[0].url).endswith(f"2301.0000{n}")


@pytest.mark.parametrize(
    "tag", ["**[ICML 2021]**", "**(ICML 2021)**", "**ICML 2021**", "**`ICML 2021`** **`Oral`**"]
)
def test_a_bold_venue_is_no_part_of_the_title(parse, tag):
    found = parse(f"- {tag} {TITLES[0]} [pdf](https://example.org/a.pdf)").only
    assert (found.title, found.venue, found.year) == (TITLES[0], "ICML", 2021)


@pytest.mark.parametrize("title", ["Growth of *Escherichia coli* in Ponds", 'Why "Fog" Matters'])
def test_a_phrase_within_a_title_is_not_the_title(parse, title):
    found = parse(f"- {title}. ACL 2022. [pdf](https://example.org/a.pdf)")
    assert found.titles == [title.replace("*", "")]


@pytest.mark.parametrize(
    ("entry", "authors"),
    [
        ("- **Tidal Sorting**, Ada Loon et.al., Paper: [{0}]({0})", ["Ada Loon"]),
        ("## Fast R-CNN\n\n**Fast R-CNN**\n\n- arxiv: {0}", []),
        ("### Tidal Sorting of Pebbles\n- **Subjects:** Subjects:\n"
         "Computer Vision and Pattern Recognition (cs.CV)\n- **Arxiv link:** {0}", []),
    ],
)  # fmt: skip
def test_no_author_or_venue_is_made_up(parse, entry, authors):
    found = parse(entry.format("https://arxiv.org/abs/2301.00001"))
    assert found.authors == authors
    assert found.only.venue in (None, "arXiv")


@pytest.mark.parametrize(
    ("entry", "year", "publisher"),
    [
        ("Loon, A. (1961). Mud and sand (B. Reed, Trans.). Norton.", 1961, "Norton"),
        ("Loon, A. (2010). Mud and sand. Oxford: Oxford Univ. Press.", 2010, "Oxford Univ. Press"),
        ("A. Loon, Mud and sand, 2nd ed. New York, NY, USA: Wiley, 2019.", 2019, "Wiley"),
        ("———, ed. Mud and sand. London: Verso, 2020.", 2020, "Verso"),
        ("Loon, Ada. (1776) 1976. Mud and sand. Oxford: Clarendon.", 1976, "Clarendon"),
        ("Loon, A. (under review). Mud and sand.", None, None),
        ("Loon, A.*, Reed, B.*, & Teal, K.† (2021). Mud and sand. Pond Notes, 1, 4-6.", 2021, None),
        ('PondAI, "Mud and sand," arXiv preprint arXiv:2303.00001, 2023.', 2023, None),
        ("PBD 2019 Marsh Collaborators. Mud and sand. Lancet. 2020;396(1):4-22.", 2020, None),
        ('A. Loon, "Mud and sand, in Proc. ICML, 2012, pp. 3-4.', 2012, None),
    ],
)
def test_references(parse, entry, year, publisher):
    _, _, _, found = parse(APA * 3 + entry).records
    assert (found.title, found.year, found.publisher) == ("Mud and sand", year, publisher)


def test_pubmed_summaries(parse):
    entry = "{0}: Loon A, Reed B. {1}. Pond Lett. 2021\nMar;12(3):45-67. PMID: 1234567{0}.\n\n"
    assert parse("".join(entry.format(*each) for each in enumerate(TITLES, 1))).titles == TITLES


def test_a_reference_that_is_not_read_is_reported(parse):
    assert "second reference" in parse(APA.replace("\n", " ") + APA).told[0]
    wrapped = APA.replace("at dawn", "at\ndawn")
    found = parse(
        f"{wrapped * 3}Pond facts. (2017). In Marsh almanac, second\nprinting.\n{wrapped}"
    )
    assert len(found.records) == 4
    assert "Pond facts" in found.told[0]
