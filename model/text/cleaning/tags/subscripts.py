"""Spaces around subscripts and superscripts: `H <sub>2</sub> O`, `CO<sub>2</sub>capture`."""

import re
from collections.abc import Iterator

from model.text.edits import Edit, word_after, word_before
from model.text.english import is_whole_word

_PREFIX = r"(?:[a-z]{1,20}:)?"
_SCRIPT = re.compile(
    rf"""<{_PREFIX}(?P<name>sub|sup|inf)(?:script|erscript)?(?:[ ][^<>]{{0,80}}+)?>
        (?P<content>(?:[^<]|<(?!/?{_PREFIX}(?:su[bp]|inf))){{1,300}}+)
        </{_PREFIX}(?:su[bp]|inf)[a-z]{{0,8}}>
    | \$(?:\{{\}})?_(?:\w|\{{[^{{}}$]{{1,20}}+\}})\$
    # MathML that holds a subscript and no base.
    | <{_PREFIX}math\b[^<>]{{0,200}}+>(?:\s*+<{_PREFIX}mrow>)?\s*+<{_PREFIX}msub>\s*+
        <{_PREFIX}m(?:row|i)(?:[ ]?/>|></{_PREFIX}m(?:row|i)>)
        (?:[^<]|<(?!/?{_PREFIX}math)){{1,300}}+</{_PREFIX}math>
    | [₀-₉]++""",
    re.VERBOSE | re.IGNORECASE,
)
_DIGIT = re.compile("[₀-₉]")
_TAG_OR_SPACE = re.compile(r"<[^<>]*+>|\s")
_PADDING = re.compile(r"(?<=>)\s++|(?<!\s)\s++(?=<)")
_SPACES = re.compile(r"\s++")

_ELEMENT = (
    "(?:A[cglmrstu]|B[aeir]?|C[adelmorsu]?|Dy|E[ru]|F[er]?|G[ade]|H[efgo]?|I[nr]?|Kr?|L[aiu]"
    "|M[gno]|N[abdeip]?|Os?|P[abdmortu]?|R[abehnu]|S[bceimnr]?|T[abcehilm]|U|V|W|Xe|Yb?|Z[nr])"
)
_FORMULA = re.compile(rf"(?:{_ELEMENT}[0-9]*+)++")
# With no subscript of its own, more capitals are an abbreviation (NPs), and these are words.
_FORMULA_END = re.compile(rf"(?!(?:Am|As|At|Be|He|I|In)$){_ELEMENT}|OH|COOH|CHO|CN|CO|Cl?O|SH")
_MASS_NUMBER = re.compile(r"[0-9]{1,3}m?")
_CITATIONS = re.compile(r"[0-9][0-9,–-]*+")


def mend_spaces(text: str) -> Iterator[Edit]:
    """Join each script to what it belongs to, and part it from the words around."""
    if "</" not in text and "$" not in text and (text.isascii() or not _DIGIT.search(text)):
        return
    done = 0
    for script in _SCRIPT.finditer(text):
        start, end = script.span()
        gap_start = done + len(text[done:start].rstrip())
        gap_end = _skip_spaces(text, end)
        base, following = word_before(text, gap_start), word_after(text, gap_end)
        in_formula = bool(_FORMULA.fullmatch(base)) or text[gap_start - 1 : gap_start] == ")"
        content = _TAG_OR_SPACE.sub("", script["content"] or "")
        raised = (script["name"] or "").lower() == "sup"
        isotope = raised and _is_isotope(base, content, following, touches=gap_end == end)

        if isotope or (raised and _is_word(base)):
            parted = gap_start < start or (
                bool(base) and (isotope or (len(base) > 3 and bool(_CITATIONS.fullmatch(content))))
            )
            if parted:
                yield gap_start, start + 1, " <"
        elif gap_start < start:
            yield gap_start, start, ""
        if script["name"]:
            for padding in _PADDING.finditer(text, start + 1, end):
                yield *padding.span(), ""

        done = end
        if gap_end == end:
            if script["name"] and _is_word_after_script(following):
                yield end - 1, end, "> "
        elif isotope or (in_formula and not raised and _formula_goes_on(text, gap_end)):
            yield end, gap_end, ""
            done = gap_end


def _is_word(piece: str) -> bool:
    """Whether a piece is an English word, and not a symbol that spells one, such as In or NO."""
    return is_whole_word(piece) and (piece.islower() or (piece.istitle() and len(piece) > 2))


def _is_word_after_script(piece: str) -> bool:
    is_long = len(piece) > 3 and piece.isalpha() and piece[1:].islower()
    return is_long or (len(piece) > 1 and _is_word(piece))


def _is_isotope(base: str, content: str, following: str, touches: bool) -> bool:
    """Whether a superscript belongs to the element after it, as in `of <sup>13</sup> C`."""
    if not (_MASS_NUMBER.fullmatch(content) and (not base or _is_word(base))):
        return False
    return bool(_FORMULA.fullmatch(following) if touches else _FORMULA_END.fullmatch(following))


def _formula_goes_on(text: str, position: int) -> bool:
    """Whether what follows a subscript and a space is more of the same chemical formula."""
    if text[position : position + 1] in ("-", "/"):
        return bool(word_after(text, position + 1))
    symbols = word_after(text, position).rstrip("₀₁₂₃₄₅₆₇₈₉")
    if _FORMULA_END.fullmatch(symbols):
        return True
    next_script = _SCRIPT.match(text, _skip_spaces(text, position + len(symbols)))
    return bool(next_script and _FORMULA.fullmatch(symbols))


def _skip_spaces(text: str, position: int) -> int:
    spaces = _SPACES.match(text, position)
    return spaces.end() if spaces else position
