"""JATS, HTML and MathML, however often they were escaped, and Markdown's emphasis.

No pattern here reads past the start of its own next possible match, which keeps them linear.
"""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import html5

from model.text.edits import Edit, substitutions

_ENTITY = re.compile(
    r"&(?P<escapes>(?:amp;|AMP;|#0*38;|#x0*26;)*)"
    r"(?P<name>[A-Za-z][A-Za-z0-9]{1,31};|#[0-9]{1,8};|#[xX][0-9A-Fa-f]{1,8};|nbsp)"
)

_PREFIX = r"(?:[a-z][\w.-]{0,20}:)?"
_ATTRIBUTES = r"(?:\s[^<>]*+)?"


def _element(name: str) -> str:
    """A pattern for an element with its content."""
    tag = rf"{_PREFIX}{name}(?![\w-])"
    return rf"<{tag}{_ATTRIBUTES}(?<!/)>(?:[^<]++|<(?!/?{tag}))*+</{tag}\s*+>"


_NOT_PROSE = ("script", "style", "annotation", "annotation-xml", "object-id", "mphantom")
_UNREAD = re.compile(
    "|".join(
        [
            *map(_element, _NOT_PROSE),
            # A formula that is given twice is read from its MathML.
            rf"{_element('tex-math')}(?=\s*+<{_PREFIX}math\b)",
            rf"(?P<kept></{_PREFIX}math>)\s*+{_element('tex-math')}",
            r"<!--(?:(?!<!--|-->).)*+-->",
            r"<\?[a-z][^<>]*+(?<=\?)>",
            r"<!doctype[^<>]*+>",
            r"<!\[(?:CDATA\[|(?:end)?if[^<>]*+>)",
            r"\]\]>(?=\s*+(?:<|$))",
        ]
    ),
    re.IGNORECASE | re.DOTALL,
)

_SECTION_TITLE = re.compile(
    rf"<{_PREFIX}sec{_ATTRIBUTES}>\s*+<{_PREFIX}title>[^<>]{{0,50}}+</{_PREFIX}title>"
)

_TAG = re.compile(
    r"<(?P<closing>/?)(?P<prefix>[A-Za-z][\w.-]{0,20}:)?(?P<name>[A-Za-z][\w-]{0,40})"
    r'(?P<attributes>\s(?:[^<>=]++|="[^<"]*+"(?=[\s/>])|=)*+|/)?>'
)
_ATTRIBUTE = re.compile(r"""\s++(?:[\w:.-]++(?:\s*+=\s*+\\?["']|=[\w#])|/?$)""")
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w-]{0,40})\s*+>")

_INLINE = frozenset(
    """a abbr abbrev acronym b bdi big bold cite code del dfn em email emph emphasis ext-link font
    hi i inf inline-formula inline-graphic ins ital italic italics it kbd mark monospace
    named-content nobr ovl overline q roman s samp sans-serif sc scp small small-caps span strike
    strong styled-content sub subscript sup superscript tt u underline uri var wbr alternatives
    tex tex-math formula""".split()  # noqa: SIM905
)
_MATH = frozenset(
    """math menclose merror mfenced mfrac mi mmultiscripts mn mo mover mpadded mprescripts mroot
    mrow ms msqrt mstyle msub msubsup msup mtext munder munderover semantics""".split()  # noqa: SIM905
)
_CITATION = frozenset({"xref", "ref"})
_BLOCK = frozenset(
    """abstract article blockquote body br break caption center dd div dl dt h1 h2 h3 h4 h5 h6 head
    hr html img label li list list-item ol p par para pre sec section table tbody td th thead title
    tr ul""".split()  # noqa: SIM905
)
_KNOWN = _INLINE | _MATH | _CITATION | _BLOCK
_SCRIPTS = frozenset({"sub", "sup", "inf"})

_EMPHASIS = re.compile(r"(\*(?<![\w*)\]]\*)\*{0,2}+|\*\*(?!\d))(?=\w)[^*\n]++(?<![\s(])(\1)(?!\*)")


def decode_entities(text: str) -> Iterable[Edit]:
    """Replace each entity with its character, however often its `&` was escaped."""
    return substitutions(_ENTITY, text, _decode) if "&" in text else ()


def _decode(match: re.Match[str]) -> str:
    name = match["name"]
    return html.unescape(f"&{name}") if name in html5 or name[0] == "#" else f"&{name}"


def drop_unread_elements(text: str) -> Iterable[Edit]:
    """Cut comments, scripts and the like, whose content no reader of the record sees."""
    if "<" not in text or ">" not in text:
        return ()
    return substitutions(_UNREAD, text, lambda match: match["kept"] or "")


def drop_section_titles(text: str) -> Iterable[Edit]:
    """Cut the titles of a JATS abstract's sections, which are labels whatever they say."""
    return substitutions(_SECTION_TITLE, text, "\n\n") if "<" in text else ()


def drop_tags(text: str) -> Iterator[Edit]:
    """Remove tags: inline ones may sit inside a word, while all others end a paragraph."""
    if "<" not in text:
        return
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)}
    done, in_math = 0, False
    for tag in _TAG.finditer(text):
        name = tag["name"].lower()
        if not _is_markup(tag, name, closed):
            continue
        start, before = tag.start(), text[done : tag.start()]
        indented_script = name in _SCRIPTS and "\n" in before[len(before.rstrip()) :]
        if (in_math and name in _MATH and before.isspace()) or indented_script:
            start = done + len(before.rstrip())  # A pretty-printer's space, not the author's.
        yield start, tag.end(), _separator(name, bool(tag["closing"]))
        done = tag.end()
        if name == "math":
            in_math = not tag["closing"]


def _is_markup(tag: re.Match[str], name: str, closed: set[str]) -> bool:
    """Whether a match is a real tag, unlike `<EOS>` or the middle of `a<b and c>d`."""
    attributes = tag["attributes"]
    if attributes and attributes != "/" and not _ATTRIBUTE.match(attributes):
        return False
    marked = tag["closing"] or tag["prefix"] or (attributes or "").strip()
    return bool(marked) or name in _KNOWN or name in closed


def _separator(name: str, closing: bool) -> str:
    if name in _CITATION:
        return "" if closing else " "
    return "" if name in _INLINE or name in _MATH else "\n\n"


def drop_markdown_emphasis(text: str) -> Iterator[Edit]:
    """Drop the stars of `*this*` and `**T**his`, but not of `A* search` or `2*n*m`."""
    if "*" in text:
        for match in _EMPHASIS.finditer(text):
            yield *match.span(1), ""
            yield *match.span(2), ""
