"""Repairs what encodings and PDF extraction did to characters."""

import re
import unicodedata
from functools import cache

from catalog.text.hyphenation import is_word
from catalog.text.tables import table

# What UTF-8 looks like when it is read as Windows-1252 or Latin-1.
_TRAILING = "\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_MOJIBAKE = re.compile(
    f"(?:[Â-ÅÌÎ-Ñ][{_TRAILING}]|[á-éï][{_TRAILING}]{{2}}|ð[{_TRAILING}]{{3}})+",
)
_INVISIBLE = "\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffc\ufffe\uffff\ud800-\udfff"
_UNWANTED = re.compile(f"[\x00-\x08\x0e-\x1b\x7f-\x9f{_INVISIBLE}ﬀ-ﬆĳĲ]")
_SUSPECT = re.compile(f"[\x00-\x08\x0e-\x1b\x7f-\x9f{_INVISIBLE}ﬀ-ﬆĳĲÂ-ÅÌÎ-Ñá-éïð¨´¸˜ˆˇ˘˚˝˙¯˛]")
_PRINTABLE = bytes(range(0x20, 0x7F))
_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_BREAK = re.compile(r"\xad\s+|\(cid:173\)\s*|[\x02\ufffe]")
_FIRST_LETTERS = re.compile(r"[A-Za-z]{0,30}")
_GLYPH = re.compile(r"\(cid:([0-9]{1,5})\)")
#: What is left of `\times` or `\frac` when a program took the backslash for an escape.
_EATEN_COMMAND = re.compile(r"\t(?=imes\b|ext(?:bf|it)?\{|heta\b|ilde\b)|\f(?=rac\{)|\x08(?=eta\b)")
# The ligatures' places in TeX's two font encodings. Other fonts number them as they please.
_LIGATURE_CODES = {11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl", 27: "ff", 28: "fi", 29: "fl"}
_LIGATURES = ("fi", "fl", "ff", "ffi", "ffl")
_SPLIT_LIGATURE = re.compile(r"(?<![A-Za-z])([A-Za-z]*+[ﬀ-ﬄ]) ([a-z]++)")
_LOOSE_ACCENT = re.compile(r"(?<=[^\W\d_])[¨´¸]|[¨´](?=[aeiouyAEIOUı])")
_COMBINING = {"¨": "\u0308", "´": "\u0301", "¸": "\u0327"}
#: The accents that only TeX leaves loose, always before the letter, and the letters that take each.
#: The grave is not among them: in text it is a backtick or an apostrophe, as in "Hawai`i".
_TEX_ACCENTS = {
    "˜": ("\u0303", "ano"),
    "ˆ": ("\u0302", "aeiouwy"),
    "ˇ": ("\u030c", "cdenrstz"),
    "˘": ("\u0306", "agu"),
    "˚": ("\u030a", "au"),
    "˝": ("\u030b", "ou"),
    "˙": ("\u0307", "ceigz"),
    "¯": ("\u0304", "aeiou"),
    "˛": ("\u0328", "aeiu"),
}
#: Only in a word of three letters or more, since `xˆi` and `˜n` are formulas.
_TEX_ACCENT = re.compile(
    r"(?:(?<=[A-Za-z]{2})|(?<=[A-Za-z])(?=.[a-zı]{2})|(?=.[A-Z][a-z]{2}))"
    rf"([{''.join(_TEX_ACCENTS)}])([A-Za-zı])"
)
_IEEE_SYMBOL = re.compile(r"/spl (\w{1,12})/")
_IEEE_SCRIPT = re.compile(r"/su([bp]) ([^/]{1,20})/")


def repair_characters(text: str) -> str:
    """Undo mojibake, ligatures and `(cid:N)`, and drop control and invisible characters."""
    if "\t" in text or "\f" in text or "\b" in text:
        text = _EATEN_COMMAND.sub(lambda match: "\\" + "btf"["\b\t\f".index(match[0])], text)
    unusual = text.encode(errors="surrogatepass").translate(None, _PRINTABLE)
    if unusual and _SUSPECT.search(unusual.decode(errors="surrogatepass")):
        text = _repair_unicode(text)
    if "(cid:" in text:
        text = _GLYPH.sub(_glyph, _BREAK.sub(_break, text))
    if "/s" in text and ("/spl " in text or "/sub " in text or "/sup " in text):
        text = _IEEE_SCRIPT.sub(_ieee_script, _IEEE_SYMBOL.sub(_ieee_symbol, text))
    return text


def without_colours(text: str) -> str:
    """Remove the escape sequences that text copied from a terminal has."""
    return _ESCAPE_SEQUENCE.sub("", text)


def _repair_unicode(text: str) -> str:
    text = _MOJIBAKE.sub(_decode_again, text)
    text = without_colours(text)
    if "\x02" in text or "\ufffe" in text or "\xad" in text:
        text = _BREAK.sub(_break, text)
    if "ﬁ " in text or "ﬂ " in text or "ﬀ " in text or "ﬃ " in text:
        text = _SPLIT_LIGATURE.sub(_split_ligature, text)
    if any(accent in text for accent in _TEX_ACCENTS):
        text = _TEX_ACCENT.sub(_tex_accent, text)
    if "¨" in text or "´" in text or "¸" in text:
        text = _attach_accents(text)
    return _UNWANTED.sub(_unwanted, text)


def _decode_again(match: re.Match[str]) -> str:
    import ftfy

    # ftfy judges by the letters around, which tell `Ã©` in a word from a real `É”`.
    start = max(match.start() - 2, 0)
    before = match.string[start : match.start()].encode("ascii", "ignore").decode()
    after = match.string[match.end() : match.end() + 2].encode("ascii", "ignore").decode()
    fixed = ftfy.fix_encoding(before + match[0] + after)
    return fixed.removeprefix(before).removesuffix(after)


def _unwanted(match: re.Match[str]) -> str:
    character = match[0]
    if "\x80" <= character <= "\x9f":
        # Windows-1252's quotes and dashes, read as Latin-1.
        return character.encode("latin-1").decode("cp1252", "ignore")
    return unicodedata.normalize("NFKC", character) if character.isalpha() else ""


def _letters_around(match: re.Match[str]) -> tuple[str, str]:
    before = _FIRST_LETTERS.match(match.string[max(match.start() - 30, 0) : match.start()][::-1])
    after = _FIRST_LETTERS.match(match.string, match.end())
    return before[0][::-1] if before else "", after[0] if after else ""


def _break(match: re.Match[str]) -> str:
    """Return "-" or "" for a hyphen at a line's end, by whether it joins two words.

    PDF viewers copy such a hyphen as a soft hyphen or a control character.
    """
    before, after = _letters_around(match)
    is_long = min(len(before), len(after)) > 2
    return "-" * (is_long and not is_word(before + after) and is_word(before) and is_word(after))


def _split_ligature(match: re.Match[str]) -> str:
    first = unicodedata.normalize("NFKC", match[1])
    return first + match[2] if is_word(first + match[2]) and not is_word(first) else match[0]


def _tex_accent(match: re.Match[str]) -> str:
    (combining, letters), letter = _TEX_ACCENTS[match[1]], match[2].replace("ı", "i")
    return letter + combining if letter.lower() in letters else match[0]


def _attach_accents(text: str) -> str:
    """Put loose accents on their letters.

    `Mu¨ller` and `M¨uller` give `Müller`; the `´` of `don´t` is an apostrophe and stays.
    """
    characters = list(text)
    for match in _LOOSE_ACCENT.finditer(text):
        at, accent = match.start(), match[0]
        before, after = text[max(at - 1, 0) : at], text[at + 1 : at + 2]
        base_letters = "cCsStT" if accent == "¸" else "aeiouAEIOUı"
        if accent == "´" and re.match(r"(?:s|t|re|ve|ll)\b", text[at + 1 : at + 4]):
            continue
        if before and before in base_letters:
            characters[at] = _COMBINING[accent]
        elif after and after in base_letters:
            characters[at : at + 2] = after.replace("ı", "i"), _COMBINING[accent]
    return "".join(characters)


def _glyph(match: re.Match[str]) -> str:
    """Replace a `(cid:N)` by the ligature or mark that it stands for, or else by a space."""
    code, (before, after) = int(match[1]), _letters_around(match)
    usual, letters = _LIGATURE_CODES.get(code), len(before + after)
    if usual and (letters > 3 or is_word(before + usual + after)):
        return usual
    if 145 <= code <= 151:
        return bytes([code]).decode("cp1252")
    fitting = (each for each in _LIGATURES if letters > 1 and is_word(before + each + after))
    return next(fitting, " ")


@cache
def _ieee_symbols() -> dict[str, str]:
    symbols: dict[str, str] = table("latex")["symbols"] | table("latex")["ieee"]
    return symbols


def _ieee_symbol(match: re.Match[str]) -> str:
    """Replace one of IEEE's symbol codes.

    IEEE Xplore's older abstracts write `/spl mu/m` for `μm`.
    """
    return _ieee_symbols().get(match[1], match[0])


def _ieee_script(match: re.Match[str]) -> str:
    return f"<su{match[1]}>{match[2]}</su{match[1]}>"
