from hypothesis import given
from hypothesis import strategies as st

from catalog.mcp.budget import clip, opening, pieces, tokens

TEXTS = st.text(st.sampled_from("ae sTx1é言😀\n"), max_size=80)


@given(TEXTS, st.integers(0, 40))
def test_a_cut_text_is_within_its_budget_and_on_one_line(text, most):
    start = opening(text, most)
    assert text.startswith(start) and tokens(start) <= most
    assert start == text or tokens(text) > most
    assert "\n" not in clip(text, most)


@given(TEXTS)
def test_the_pieces_of_a_long_text_lose_only_spaces(text):
    assert "".join(pieces(text * 20)).replace(" ", "") == (text * 20).replace(" ", "")
