"""LaTeX, read for its words: formatting goes; accents and symbols become characters.

pylatexenc supplies the symbols. Its parser is not used: it recurses on nested groups, gives no
offsets, and takes the `%` of plain prose for a comment.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from model.text.edits import Edit, substitutions

_DOUBLED = re.compile(r"""\\(?=\\(?:["'%&]|(?P<word>[A-Za-z]{2,}+)(?P<argument>\{)?))""")
_MATH = re.compile(
    r"(?P<dollars>\$(?<!\\\$)\$?+)(?P<inline>(?:[^$\\]++|\\.)++)(?P=dollars)"
    r"|\\(?<!\\\\)[(\[](?P<display>(?:[^\\]++|\\[^()\[\]])++)\\[)\]]",
    re.DOTALL,
)
_MATH_SYNTAX = re.compile(r"[\\^_={]")
_SCRIPT_MARK = re.compile(r"[\^_](?<!\\.)|~(?<!\\.)")

_ACCENTS = {
    "`": "\N{COMBINING GRAVE ACCENT}",
    "'": "\N{COMBINING ACUTE ACCENT}",
    "^": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "~": "\N{COMBINING TILDE}",
    "=": "\N{COMBINING MACRON}",
    ".": "\N{COMBINING DOT ABOVE}",
    '"': "\N{COMBINING DIAERESIS}",
    "b": "\N{COMBINING MACRON BELOW}",
    "c": "\N{COMBINING CEDILLA}",
    "d": "\N{COMBINING DOT BELOW}",
    "H": "\N{COMBINING DOUBLE ACUTE ACCENT}",
    "k": "\N{COMBINING OGONEK}",
    "r": "\N{COMBINING RING ABOVE}",
    "u": "\N{COMBINING BREVE}",
    "v": "\N{COMBINING CARON}",
}
_GROUP = r"\{[^{}]*+\}"
_COMMAND = re.compile(
    rf"""
    (?P<brace>\{{)?
      \\(?P<accent>[`'^~=."]|[urHvdckb](?![A-Za-z]))[ ]?
      (?P<inner>\{{)?(?:\\(?P<dotless>[ij])(?![A-Za-z])[ ]?|(?P<letter>[A-Za-z]))(?(inner)\}})
      (?(brace)\}})
    | \\(?:cite[a-z]{{0,8}}|[a-zC]{{0,4}}ref|label|begin|end|usepackage|documentclass|[hv]space
          |(?:text)?color|includegraphics|bibliography(?:style)?)
        \*?(?:\[[^\[\]]*+\]){{0,2}}{_GROUP}
    | \\setlength{_GROUP}{_GROUP}
    | \\kern[ ]?-?[0-9.]{{1,9}}(?:em|ex|pt|mm)[ ]?
    | \\[dt]?frac\s*+\{{(?P<over>[^{{}}\\]*+)\}}\s*+\{{(?P<under>[^{{}}\\]*+)\}}
    | \\(?P<word>[A-Za-z]++)(?P<space>[ ]?)
    | \\(?P<sign>[^A-Za-z0-9])
    | [{{}}]
    """,
    re.VERBOSE,
)
_SIGNS = {**dict.fromkeys("\\,;: \n\r", " "), **dict.fromkeys("-/!@()[]{}", "")}
_LETTERS = frozenset({"aa", "AA", "ae", "AE", "i", "j", "l", "L", "o", "O", "oe", "OE", "ss"})
_SWITCHES = frozenset(
    """bf bfseries cal em it itshape large normalfont normalsize noindent nolimits nonumber rm sc
    scshape sf sl small tt left right""".split()  # noqa: SIM905
)
_WORDS = {
    **{name: name for name in ("LaTeX", "TeX", "BibTeX")},
    **dict.fromkeys(("par", "newline", "item", "section", "subsection", "paragraph"), "\n"),
    **dict.fromkeys(("footnote", "quad", "qquad"), " "),
    **dict.fromkeys(("textquoteleft", "textquoteright"), "'"),
    "sqrt": "√",
    "epsilon": "ε",
    "phi": "φ",
}
_PUNCTUATION = re.compile(
    r"""~(?: (?<=[^\W\d]~) | (?<=[.,]~) | (?<=\d~)(?=[^\W\d]) )
    | `` | ''
    | -(?<=\w-)--?(?=\w) | -(?<=\s-)--?(?=\s)""",
    re.VERBOSE,
)
_MARKS = {"~": " ", "``": '"', "''": '"', "--": "–", "---": "—"}


def undouble_backslashes(text: str) -> Iterator[Edit]:
    """Undo a second escaping of LaTeX, but leave the line break `\\\\` before an ordinary word."""
    if "\\" in text:
        for match in _DOUBLED.finditer(text):
            word = match["word"]
            if not word or match["argument"] or word in _SWITCHES or word in _symbols():
                yield *match.span(), ""


def unwrap_math(text: str) -> Iterator[Edit]:
    """Drop a formula's delimiters and script marks: `CO$_2$` is CO2, `$k$-means` k-means."""
    if "$" not in text and "\\" not in text:
        return
    position = 0
    while formula := _MATH.search(text, position):
        start, end = formula.span("inline" if formula["dollars"] else "display")
        if formula["dollars"] and _is_money(formula):
            position = end
            continue
        yield formula.start(), start, ""
        for mark in _SCRIPT_MARK.finditer(text, start, end):
            yield *mark.span(), " " if mark[0] == "~" else ""
        yield end, formula.end(), ""
        position = formula.end()


def _is_money(formula: re.Match[str]) -> bool:
    """Whether two dollar signs mark prices, as in `from $5 to $10`, and not a formula."""
    inside, after = formula["inline"], formula.string[formula.end() : formula.end() + 1]
    if inside[0].isdigit() and (after.isdigit() or inside[-1].isspace()):
        return True
    return inside != inside.strip() and not _MATH_SYNTAX.search(inside)


def render_commands(text: str) -> Iterator[Edit]:
    """Replace each command with the characters that it prints, and drop all braces."""
    if "\\" not in text and "{" not in text and "}" not in text:
        return
    for match in _COMMAND.finditer(text):
        if match["word"]:
            yield _render_word(match)
        else:
            yield *match.span(), _render(match)


def _render(match: re.Match[str]) -> str:
    if match["accent"]:
        letter = match["letter"] or match["dotless"]
        return unicodedata.normalize("NFC", letter + _ACCENTS[match["accent"]])
    if match["over"] is not None:
        return f"{match['over']}/{match['under']}"
    return _SIGNS.get(match["sign"], match["sign"] or "")


def _render_word(match: re.Match[str]) -> Edit:
    word, start, end = match["word"], match.start(), match.end("word")
    if word in _SWITCHES:
        return start, match.end(), ""
    if (symbol := _symbols().get(word, _symbols().get(word.removeprefix("up")))) is not None:
        return start, match.end() if word in _LETTERS else end, symbol
    if match.string.startswith("{", end):
        return start, end, ""
    if word[0] == "n" or word == "r":  # A line break, escaped once too often on its way here.
        return start, start + 2, "\n"
    if word[0].isupper() and match.string[start - 1 : start].rstrip("{ ([\n"):
        return start, start + 1, "\\"  # No command at all: TCP\IP, C:\Users.
    return start, end, ""


@cache
def _symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db  # Plain text never needs it.

    macros = reversed(list(get_default_latex_context_db().iter_macro_specs()))
    texts = {macro.macroname: macro.simplify_repl or "" for macro in macros}
    return {
        name: unicodedata.normalize("NFKC", text)
        for name, text in texts.items()
        if isinstance(text, str) and "%" not in text
    } | _WORDS


def render_punctuation(text: str) -> Iterable[Edit]:
    """Render ties, quotes and dashes: `Fig.~1`, `Navier--Stokes`; but not `~5%` or `C--`."""
    if "~" in text or "`" in text or "--" in text or "''" in text:
        return substitutions(_PUNCTUATION, text, lambda match: _MARKS[match[0]])
    return ()
