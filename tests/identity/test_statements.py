"""Records of one title that state a difference elsewhere."""

import pytest

from catalog.identity.comparing import cannot_be_one, compare
from catalog.model import Link


@pytest.mark.parametrize(
    ("name", "one", "other", "relation"),
    [
        ("note", "US Patent 9,123,456", "US Patent 9,222,777", "doubtful"),
        ("note", "US Patent 9,123,456", "U.S. Patent No. 9123456", "same"),
        ("note", "Version~2", "Version 3", "doubtful"),
        ("note", "Version 2.0", "v2", "same"),
        ("note", "2nd edition", "3rd edition", "doubtful"),
        ("note", "Version 2", "Chapter 3", "same"),
        ("note", "Accessed 2021-03-04", "Accessed 2022-01-01", "same"),
        ("chapter", "1", "2", "doubtful"),
    ],
)
def test_contradicting_numbers_go_to_review(record, name, one, other, relation):
    a, b = (record(extra={name: value}) for value in (one, other))
    assert compare(a, b).relation == relation
    assert cannot_be_one(a, b) == (relation != "same")


def test_an_identifier_or_an_abstract_outweighs_a_note(record, abstract):
    for shared in ({"doi": "10.1234/a"}, {"abstract": abstract}):
        a, b = (record(extra={"note": f"Version {n}"}, **shared) for n in (2, 3))
        assert compare(a, b).relation == "same"


@pytest.mark.parametrize(
    ("url", "relation"),
    [
        ("https://example.org/scotland", "doubtful"),
        ("http://www.example.org/wales/", "same"),
        ("https://example.org/wales/2020?utm_source=mail", "same"),
    ],
)
def test_two_pages_of_one_site_go_to_review(record, url, relation):
    a, b = (record(links=[Link("other", each)]) for each in ("https://example.org/wales", url))
    assert compare(a, b).relation == relation


def test_c_plus_plus_is_not_c_sharp(record):
    a, b = (record(f"Sorting pebbles with {name} templates") for name in ("C++", "C#"))
    assert compare(a, b).relation == "doubtful"


@pytest.mark.parametrize(
    "doi",
    [
        "10.1145/nnnnnnn.nnnnnnn",
        "https://doi.org/10.1145/XXXXXXX.XXXXXXX",
        "10.1145/1122445.1122456",
        "10.1109/ACCESS.2017.DOI",
        "10.1007/978-3-030-XXXXX-X",
    ],
)
def test_a_templates_doi_is_none(record, doi):
    assert record(doi=doi).doi is None


BOOK = "Shores 2020: "


@pytest.mark.parametrize(
    ("name", "one", "other", "relation"),
    [
        ("subtitle", "Evidence from Wales", "Lessons of Chile", "doubtful"),
        ("subtitle", "Evidence from Wales", "evidence from wales.", "same"),
        ("container", f"{BOOK}Causes", f"{BOOK}Remedies", "doubtful"),
        ("container", f"{BOOK}Causes", f"{BOOK}Causes. A Report", "same"),
        ("container", "J. Shores: Condens. Sand", "J. Shores: Condensed Sand", "same"),
        ("issue", "Spring", "Winter", "doubtful"),
        ("issue", "Spr", "Spring", "same"),
        ("issue", "1", "Spring", "same"),
        ("volume", "I", "II", "doubtful"),
        ("volume", "Vol. IV", "VI", "doubtful"),
        ("volume", "XLIV", "44", "same"),
    ],
)
def test_contradicting_names_go_to_review(record, name, one, other, relation):
    a, b = (record(**{name: value}) for value in (one, other))
    assert compare(a, b).relation == relation
    assert cannot_be_one(a, b) == (relation != "same")


@pytest.mark.parametrize(
    ("fields", "relation"),
    [
        ({"doi": "10.5281/zenodo.12"}, "doubtful"),
        ({"doi": "10.5061/dryad.ab12"}, "doubtful"),
        ({"doi": "10.5281/zenodo.12", "container": "Tide Letters"}, "same"),
    ],
)
def test_a_repositorys_item_may_be_the_papers_data(record, fields, relation):
    assert compare(record(**fields), record(container="Tide Letters")).relation == relation


def test_a_supplements_item_may_be_the_abstract_of_a_paper_that_has_no_pages(record):
    abstract = record(container="Tide Letters", volume="5", issue="Supplement_1", pages="i12")
    paper = record(container="Tide Letters", doi="10.1234/tl.199")
    assert compare(abstract, paper).relation == "doubtful"


@pytest.mark.parametrize(("pages", "relation"), [("234-241", "same"), ("17-25", "version")])
def test_a_series_stands_for_its_conference_on_the_same_pages(record, pages, relation):
    paper = record(container="Conference on Shores", pages="234-241")
    listed = record(container="Lecture Notes in Computer Science", volume="9351", pages=pages)
    assert compare(paper, listed).relation == relation


@pytest.mark.parametrize("versions", [("1.0a", "1.0b"), ("alpha", "beta")])
def test_versions_that_differ_in_letters_go_to_review(record, versions):
    a, b = (record(type="software", extra={"version": each}) for each in versions)
    assert compare(a, b).relation == "doubtful"


def test_pages_of_two_sites_go_to_review_whatever_their_links_are(record):
    urls = ("https://example.org/a.pdf", "https://example.net/a.pdf")
    a, b = (record(type="webpage", links=[Link("pdf", url)]) for url in urls)
    assert compare(a, b).relation == "doubtful"
