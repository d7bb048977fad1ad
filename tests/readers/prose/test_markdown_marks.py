"""Emphasis, quotes and links' labels that are not the title or the venue that they seem to be."""

import pytest

from catalog.errors import NotPaperDataError
from catalog.text.clean import clean_text

LINK = "https://arxiv.org/abs/2101.00001"
TITLE = "Tidal Sorting of Pebbles on Beaches"


@pytest.mark.parametrize(
    "label", ["**Tides**:", "**Tides:**", "**Tides** -", "**[Tides]**", "**Work on cold tides** —"]
)
@pytest.mark.parametrize(
    "reference",
    [
        f"Quillon, M., & Tarvick, O. (2021). {TITLE}. *NeurIPS*.",
        f"Quillon M, Tarvick O. {TITLE}. Marsh Notes. 2021;3:1-9.",
        f'M. Quillon and O. Tarvick, "{TITLE}," in Proc. ICML, 2021.',
    ],
)
def test_a_bold_label_before_a_reference_is_no_title(parse, label, reference):
    record = parse(f"- {label} {reference} {LINK}", format="markdown").only
    assert (record.title, record.year) == (TITLE, 2021)
    assert [name.family for name in record.authors] == ["Quillon", "Tarvick"]
    assert record.venue or record.container


@pytest.mark.parametrize("title", ["PebNet", "Tidal sorting of pebbles"])
@pytest.mark.parametrize("source", ["*NeurIPS*.", "Marsh Notes, 3, 1-9."])
def test_bold_words_before_a_reference_with_no_title_are_the_title(parse, title, source):
    text = f"- **{title}**: Quillon, M., & Tarvick, O. (2021). {source} {LINK}"
    assert parse(text, format="markdown").titles == [title]


@pytest.mark.parametrize(
    ("marked", "title"),
    [
        ("**Sleep and memory in *Apis***", "Sleep and memory in Apis"),
        ("***Apis* sleeps at night**", "Apis sleeps at night"),
        ("***Apis* sleeps less than *Bombus***", "Apis sleeps less than Bombus"),
        ("*Sleep and memory in **Apis***", "Sleep and memory in Apis"),
        ("***Sleep and memory in bees***", "Sleep and memory in bees"),
    ],
)
@pytest.mark.parametrize("gap", [", ", "  \n  "])
def test_nested_emphasis_leaves_no_asterisk(parse, marked, title, gap):
    text = f"- {marked}{gap}Mara Quillon, Odo Tarvick. ICML 2021. [paper]({LINK})"
    parsed = parse(text, format="markdown")
    assert (parsed.titles, parsed.authors) == ([title], ["Mara Quillon", "Odo Tarvick"])
    assert clean_text(marked, "markdown") == title


@pytest.mark.parametrize(
    "title",
    [
        'Towards Understanding "Drift" in Small Ponds',
        'Towards Understanding "Drift"',
        '"Drift" in Small Ponds',
        "Sleep in *Apis*",
    ],
)
def test_a_quoted_or_stressed_word_is_part_of_its_title(parse, title):
    record = parse(f"- {title}, NeurIPS 2022 {LINK}", format="markdown").only
    assert (record.title, record.venue) == (title.replace("*", ""), "NeurIPS")


@pytest.mark.parametrize("lead", ["", "Mara Quillon "])
def test_a_short_quoted_title_before_its_venue_is_whole(parse, lead):
    assert parse(f'- {lead}"Drift" in ICML 2021 {LINK}', format="markdown").titles == ["Drift"]


PREPRINT = "[bioRxiv](https://doi.org/10.1101/2021.01.01.400001)"


@pytest.mark.parametrize(
    ("line", "venue", "doi"),
    [
        (
            f"*Marsh Notes* 11:e7 | [DOI](https://doi.org/10.5555/m7) | {PREPRINT}",
            "Marsh Notes",
            "10.5555/m7",
        ),
        (f"{PREPRINT} | [*Neuron* 110:19-20](https://doi.org/10.5555/m7)", "Neuron", "10.5555/m7"),
        (f"{PREPRINT} | [Nature](https://doi.org/10.5555/m7)", "Nature", "10.5555/m7"),
        (f"{PREPRINT} | ICML 2021 | [Commentary](https://doi.org/10.5555/c1)", "ICML", None),
        (PREPRINT, "bioRxiv", None),
    ],
)
def test_a_links_label_is_the_venue_only_if_no_other_is_stated(parse, line, venue, doi):
    record = parse(f"**{TITLE}**  \nQuillon M, Tarvick O  \n{line}", format="markdown").only
    assert (record.venue, record.doi) == (venue, doi)


LEGEND = "We measured the pebbles of three beaches. Results show that the tide sorts them by size."


@pytest.mark.parametrize("label", ["Figure {}.", "Fig. {} |", "Supplementary Table S{}:"])
def test_legends_are_refused_by_name(parse, label):
    with pytest.raises(NotPaperDataError, match="legend of a figure"):
        parse("\n\n".join(f"{label.format(n)} Study design. {LEGEND}" for n in (1, 2, 3)))


def test_a_legend_among_abstracts_is_left_out_with_a_warning(parse):
    parsed = parse(f"{LEGEND}\n\nFigure 1 shows a beach. {LEGEND}\n\nFigure 2. A beach. {LEGEND}")
    assert len(parsed.records) == 2
    assert "legend of a figure" in parsed.told[0]


@pytest.mark.parametrize(
    ("title", "is_paper"),
    [
        ("Associate Professor of Geology", False),
        ("PhD in Geology", False),
        ("Early Career Award", False),
        ("The Nobel Prize", True),
        ("Graduate student attrition in geology", True),
    ],
)
def test_a_cvs_posts_and_awards_are_no_papers(parse, title, is_paper):
    lines = (f"- **{each}**, M. Quillon. Marsh Society, 2019." for each in (TITLE, title))
    parsed = parse("\n".join(lines), format="markdown")
    assert (title in parsed.titles) == is_paper
    assert any("in a CV" in each for each in parsed.told) != is_paper


def test_a_cv_in_the_form_of_references_is_refused(parse):
    posts = ("Assistant Professor", "Postdoctoral Fellow", "Young Investigator Award")
    text = "\n".join(f"Loon, A. (201{n}). {post}. Pond University." for n, post in enumerate(posts))
    with pytest.raises(NotPaperDataError, match="in a CV"):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "Loon, A. (2019). Young Investigator Award. Pond University Press.\n",
        "# Papers\n- **Young Investigator Award** (ICML 2021)\n",
    ],
)
def test_what_only_looks_like_a_cv_can_be_forced(catalog, write, text):
    path = write("list.txt", text)
    assert catalog.ingest(path, quick=True).added == 0
    assert catalog.ingest(path, quick=True, force=True).added == 1
