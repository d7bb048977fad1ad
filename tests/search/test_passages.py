import pytest

from catalog import Catalog, QueryError
from tests.readers.drawn_pdfs import FIRST_PAGE, PROSE, column, drawn


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("passages")
    apart = column(700, "Storms come in winter.", *[PROSE] * 20, "The groynes rot.")
    together = column(700, *[PROSE] * 20, "Winter storms bury the groyne.")
    (folder / "tidal.pdf").write_bytes(drawn(FIRST_PAGE, apart, together))
    other = [(72, 700, 17, "*Moss on Slate Roofs"), (72, 670, 11, "Ines Rottgar"), *FIRST_PAGE[3:]]
    (folder / "moss.pdf").write_bytes(drawn(other, column(700, "Storms strip the moss.", PROSE)))
    with Catalog(folder / "catalog.db") as catalog:
        catalog.ingest(sorted(folder.glob("*.pdf")), quick=True)
        yield catalog


def places(passages):
    return [(each.source, each.page) for each in passages]


def test_the_page_with_the_words_close_together_comes_first(pdfs):
    found = pdfs.passages("what do storms do to groynes?")
    assert places(found) == [("tidal.pdf", 3), ("tidal.pdf", 2), ("moss.pdf", 2)]
    assert found[0].text.endswith("Winter storms bury the groyne.") and len(found[0].text) < 620
    assert pdfs.get(found[0].key).title == found[0].label == "Tidal Sorting of Pebbles"


def test_a_phrase_and_a_choice_of_papers_narrow_the_pages(pdfs):
    assert places(pdfs.passages('"storms come"')) == [("tidal.pdf", 2)]
    assert places(pdfs.passages("storms", where="title:moss")) == [("moss.pdf", 2)]
    assert pdfs.passages("storms", where="title:absent") == pdfs.passages("absent") == []


def test_without_a_query_the_pages_are_whole_and_in_order(pdfs):
    pages = pdfs.passages("", pdfs.search("title:tidal")[0].key, limit=None)
    assert [each.page for each in pages] == [1, 2, 3] and pages[1].text.count(PROSE) == 20


def test_a_query_of_only_common_words_is_refused(pdfs):
    with pytest.raises(QueryError, match="no word to look for"):
        pdfs.passages("of the")
