"""Typed references in rarer styles, and with the typist's own name in bold."""

import pytest

from tests.readers.prose.test_beside_the_title import TITLE
from tests.readers.test_ambiguities import read


@pytest.mark.parametrize(
    "entry",
    [
        f'Loon, Ada, **Bo C. Reed**, and Mara Quillon. "{TITLE}." Ponds 4 (2021): 11-19.',
        f'Loon, Ada, **Bo Reed**, and Mara Quillon. "{TITLE}." Ponds 4 (2021): 11-19.',
        f"Loon, A., **Reed, B.C.**, Quillon, M. (2021). {TITLE}. Ponds, 4(2), 11-19.",
        f"Loon, A., Reed, B., & **Quillon, M.** (2021). {TITLE}. Ponds, 4(2), 11-19.",
    ],
)
def test_ones_own_name_in_bold_is_no_title(entry):
    [record], problems = read(entry, "references")
    assert (record.title, problems) == (TITLE, [])
    assert [name.family for name in record.authors] == ["Loon", "Reed", "Quillon"]


def test_a_title_in_bold_after_the_authors_stays_the_title():
    [record], _ = read("A. Loon, B. Reed, **Swin Pebble**, Pond Letters, 2021.", "references")
    assert record.title == "Swin Pebble"


@pytest.mark.parametrize(
    "entry",
    [
        f"Loon A, Reed Jr B, Ott C. {TITLE}. Pond Letters. 2021; 56: 70–1.",
        f"Loon, A./Reed, B./… Ott, C. (2021). {TITLE}. Pond Letters, 38(1), 89.",
        f"LOON AB.; REED B.; and co-authors 2021. {TITLE}. Pond Letters, 61(2):11.",
        f"Loon et al. 2021: A. Loon/B. Reed/C. Ott, {TITLE}. Pond Letters 3, 2, 2021, 112.",
        f"7 . Loon A, Reed B: {TITLE}; Pond Letters 116:741; 2021.",
        f"Loon A, Reed B, 2021, “{TITLE}” Ponds 56(SUPPL. 1) S70–S71",
        f"Loon, A.B. & al. 2021. {TITLE}. Pond Letters 38: 893.",
    ],
)
def test_rarer_styles(entry):
    [record], _ = read(entry, "references")
    assert (record.title, record.authors[0].family.title(), record.year) == (TITLE, "Loon", 2021)


@pytest.mark.parametrize("nobody", ["Anonymous", "ANONYMOUS"])
def test_anonymous_is_nobody(nobody):
    [record], _ = read(f"{nobody} (2021). {TITLE}. Pond Letters, 6(2), 11.", "references")
    assert (record.title, record.authors) == (TITLE, [])
