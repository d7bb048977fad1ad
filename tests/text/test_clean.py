import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.text.clean import clean_text

RESOLVED = {
    r"We argue \textit{for open review.": "We argue for open review.",
    r"\textbf{\emph{nested} \texttt{code}} and {\em old} style": "nested code and old style",
    r"at \url{https://a.org/~b/c_d--e%20f}.": "at https://a.org/~b/c_d--e%20f.",
    r"\href{https://a.org/x\_y}{our code} runs": "our code (https://a.org/x_y) runs",
    r"\href{https://a.org/x}{https://a.org/x}": "https://a.org/x",
    r"https://a.org/x\_y": "https://a.org/x_y",
    r"44\% and 5% of R\&D": "44% and 5% of R&D",
    "safety---one of 10--20": "safety—one of 10–20",
    r"M\"{u}ller, Erd\H{o}s, Fran\c{c}ois": "Müller, Erdős, François",
    r"Garc\'{\i}a and {\L}ukasz": "García and Łukasz",
    "``quoted'' and `single'": "“quoted” and ‘single’",
    r"as in~\citep[see][p. 3]{loon20}\footnote{Or not.}": "as in [see loon20, p. 3] (Or not.)",
    r"\textcolor{red}{warm} \begin{itemize}\item one\end{itemize}": "warm • one",
    r"\emphsparse \ell_1 codes": "sparse ℓ₁ codes",
    "{BERT} is {B}ayesian": "BERT is Bayesian",
    r"$\mathcal{W}_2$-distance": "𝒲₂-distance",
    r"$\tilde{O}(\sqrt{T})$ and \(\mathbb{R}^d\)": "Õ(√T) and ℝᵈ",
    r"$\sqrt{nT}$ or $\sqrt{n}T$": "√(nT) or √(n)T",
    r"$1000\times$, $2\times 2$, $\sim$10, F1$<$0.7": "1000×, 2×2, ∼10, F1<0.7",
    r"$O(n \log n)$, $\frac{1}{2}$, $k^{th}$, $90^\circ$": "O(n log n), 1/2, kth, 90°",
    r"costs $5, and $x$ is free": "costs $5, and x is free",
    "up to $128\times 128$": "up to 128×128",
    "**S**afe**T**y, *this*, _that_ and `code`": "SafeTy, this, that and code",
    "***Multi-G**ranular fusion*": "Multi-Granular fusion",
    "[the site](https://a.org/b_(c)) or <https://a.org>": "the site (https://a.org/b_(c)) or https://a.org",
    "<i>E. coli</i> makes CO<sub>2</sub> per m<sup>2</sup>": "E. coli makes CO₂ per m²",
    "10<sup>0.5</sup> on the 4<sup>th</sup>": "10^(0.5) on the 4th",
    "<p>One.</p><p>Two<br/>three &amp; four&#33;</p>": "One. Two three & four!",
    "&lt;i&gt;twice&lt;/i&gt; &amp;amp; over": "twice & over",
    '<a href="https://a.org/x">here</a>': "here (https://a.org/x)",
    "<jats:title>Abstract</jats:title>"
    "<jats:sec><jats:title>Aim</jats:title><jats:p>To see.</jats:p></jats:sec>": "Aim: To see.",
    "<mml:math><mml:msup><mml:mi>x</mml:mi><mml:mn>2</mml:mn></mml:msup></mml:math>": "x²",
    "<inline-formula><tex-math>\\alpha</tex-math></inline-formula>-cuts": "α-cuts",
    "eﬃcient ﬁlters": "efficient filters",
    "speci(cid:12)c, suf(cid:2)cient organiza(cid:173) tion": "specific, sufficient organization",
    "domain(cid:173) specific a(cid:0)b": "domain-specific a b",
    "learn- ing of pre- and post-tests": "learning of pre- and post-tests",
    "donâ€™t, donâ\x80\x99t, cafÃ©, \x93so\x94": "don’t, don’t, café, “so”",
    "Mu¨ller and M¨uller don´t": "Müller and Müller don´t",
    "N´u˜nez, Cˆot´e, Dvoˇr´ak, ˇSimon, Benoˆıt": "Núñez, Côté, Dvořák, Šimon, Benoît",
    "H˚akan Erdo˘gan, Erd˝os, Mo˙zejko, K¯oji": "Håkan Erdoğan, Erdős, Możejko, Kōji",
    "10 /spl mu/m and H/sub 2/": "10 μm and H₂",
    "a\x00b\u200b \x1b[31mred\r\n\tc\xa0d e\u0301": "ab red c d é",
}
UNTOUCHED = [
    "xˆi for ˜n steps at 25˚C in Hawai`i",
    "snake_case and other_name_here, __init__",
    "a * b * c, a*b*c, 2**8 + 3**2, A* and RRT*",
    "$5 and $10, $5-$10, US$ 3 or US$ 4, 5$/10$, $HOME/$USER",
    "Q&A, AT&T; R&D;",
    "<text>, <s> and </s>, the <a> token, x<y and z>w, a<b and c>d",
    "run --help on NeRF--: in ~5 s or 10~20 s",
    "the set {a, b} and {0,1}^n and x_{ij}",
    r"C:\Users\pi\notes",
    r"\ours{} beats \baseline{large}",
    r"$\frac{a+b}{c}$, $n^{1.5}$, $\ell_\infty$, $\frac{1}{2}x$, $x^10$, $\R^d$",
    r"$a_{q} * b_{q} --- c*$",
    "f[i](x) and [1](2)",
    "São Paulo, Ångström, NÃO, 深度学习, café’s",
    "https://a.org/_x_/a--b~c",
]


@pytest.mark.parametrize(("raw", "clean"), RESOLVED.items())
def test_markup_is_resolved(raw, clean):
    assert clean_text(raw) == clean


@pytest.mark.parametrize("text", UNTOUCHED)
def test_text_that_only_looks_like_markup_is_left_alone(text):
    assert clean_text(text) == text


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        (r"{The {lower} Case} of~\{sets\}", "The lower Case of {sets}"),
        (r"Fran\c cois {\O}stergaard Stra\ss e", "François Østergaard Straße"),
        (r"Nguy{\~{\^e}}n", "Nguyễn"),
        ("{C}--{C} and a-{}-b", "C–C and a--b"),
        (r"{\textless}i{\textgreater}Mus{\textless}/i{\textgreater}", "Mus"),
        (r"\_x\_ costs \$5\$", "_x_ costs $5$"),
    ],
)
def test_in_a_bibtex_field_braces_only_group(raw, clean):
    assert clean_text(raw, "tex") == clean


def test_plain_text_keeps_its_markup():
    assert clean_text(" *a*  $x$\n<i>\x07", "plain") == "*a* $x$ <i>"


PIECES = [
    *"\\{}$*_`~<>&[]()^'\"- \n\x01\x02\xad\ud800ﬁâ€™¨˜ˇ",
    *(
        "**",
        "--",
        r"\textit",
        r"\href",
        r"\url",
        r"\alpha",
        r"\frac",
        "<i>",
        "</i>",
        "&amp;",
        "lt;",
    ),
    *("<sup>", "</sup>", "(cid:12)", "http://a.b/", "word", "x", "2"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_cleaning_twice_changes_nothing_more(text):
    once = clean_text(text)
    assert clean_text(once) == once
    assert once.isprintable()


WRAPPINGS = [
    "%s",
    r"\emph{%s}",
    r"\textbf{%s",
    "**%s**",
    "_%s_",
    "<i>%s</i>",
    "$%s$",
    "%s %%",
    r"\own{%s}",
]


@given(st.lists(st.sampled_from(WRAPPINGS), max_size=12), st.sampled_from(["prose", "tex"]))
def test_no_word_is_lost_in_any_mix_of_markup(wrappings, markup):
    words = [f"word{number}" for number in range(len(wrappings))]
    text = " ".join(wrapping % word for wrapping, word in zip(wrappings, words, strict=True))
    assert re.findall(r"word\d+", clean_text(text, markup)) == words


@pytest.mark.parametrize("run", ["{", "*", "$", "\\", r"\textit{", "${", "[", "<i ", r"\(", "_a "])
def test_long_runs_of_open_marks_keep_the_words_around_them(run):
    clean = clean_text(f"first {run * 20_000} last")
    assert clean.startswith("first")
    assert clean.endswith("last")
