"""An abstract's heading and section labels, told apart from the same words in a sentence."""

import re
from collections.abc import Iterator

from model.text.edits import Edit
from model.text.english import english_words

_SECTIONS = (
    "abstracts?|summary|synopsis|highlights?|backgrounds?|context|introduction|motivations?"
    "|rationale|importance|objectives?|aims?|goals?|purposes?|hypothes[ie]s|questions?|problem"
    "|scope|design|methods?|methodology|materials?|approach|procedures?|settings?|participants?"
    "|patients?|subjects?|population|sample|interventions?|exposures?|outcomes?|measures?"
    "|measurements?|analysis|results?|findings?|observations?|discussion|conclusions?"
    "|interpretation|significance|relevance|implications?|limitations?|originality|value|impact"
    "|recommendations?|contributions?|funding|registration|availability|implementation|sources?"
    "|selection|extraction|synthesis|criteria|presentation|report|evidence|statement|unlabell?ed"
)
_QUALIFIERS = (
    "main|key|major|primary|secondary|principal|study|research|clinical|trial|case|data|search"
    "|practical|social|experimental|authors?'?s?|graphical|structured|executive|eligibility"
    "|plain language|level of|statement of|aims? of(?: the)?|recent|outcome"
)
_NAME = rf"(?:purpose of review|(?:(?:{_QUALIFIERS}) ){{0,2}}(?:{_SECTIONS}|study))"
_NAMES = rf"{_NAME}(?:(?:,? and |, |/| [/&] ){_NAME}){{0,3}}".replace(" ", r"\s{1,9}+")
_LABEL = re.compile(
    rf"\s*+(?P<label>(?:[1-9]\.? )?{_NAMES})"
    r"(?:\b|(?-i:(?=[A-Z][a-z ])))(?:\(s\))?"  # Lost tags leave labels glued: "MethodsWe".
    r"(?:(?P<colon> ?:)|(?P<stop>\.(?=[ \r\nA-Z])| ?—| [-–] )|(?P<line_end> *+(?=[\r\n]|$)))?",
    re.IGNORECASE,
)
_UNLISTED_LABEL = re.compile(r"(?P<label>[A-Z]{2,20}+(?:,?\s{1,9}+[A-Z]{2,20}+){1,6}+)(?P<colon>:)")
_NEXT_WORDS = re.compile(r"[ \r\n]*+([^\W_]{0,40}+)(?:-[\w-]{1,40}+)?,?[ \r\n]*+(.?)")
_SENTENCE_END = re.compile(
    r"""[.!?\r\n](?:
        (?<![\r\n])["')\]]?[ \r\n]*+(?=[A-Z1-9]|[a-z\s]{3,40}+:)
      | (?<=[\r\n])[ \r\n]*+(?=[A-Z][A-Za-z ,/&]{2,50}+[:\r\n])  # Not just any hard wrap.
      | (?<=[\r\n])[ \r\n]*+(?P<hard_wrap>)
    )""",
    re.VERBOSE,
)
# These open sentences but never continue a name, as "Syntax" continues "Abstract".
_OPENERS = frozenset(
    """A All Although An As At Despite For Here However In It Many Most Of Our Since The There These
    This Those To Using We What When While With""".split()  # noqa: SIM905
)
_ABSTRACT_THINGS = frozenset(
    """Algebra Argumentation Art Data Domains Expressionism Interpretation Machine Machines Meaning
    Reasoning State Syntax""".split()  # noqa: SIM905
)


def drop_labels(text: str) -> Iterator[Edit]:
    """Cut labels such as `Methods:`, but not `Abstract interpretation` or `Results show`."""
    candidates = list(_candidates(text))
    if not candidates:
        return
    structured = len({c["label"].lower() for c in candidates if _is_set_apart(c)}) >= 3
    for candidate in candidates:
        if _is_label(candidate, structured):
            yield candidate.start("label"), candidate.end(), " "


def _candidates(text: str) -> Iterator[re.Match[str]]:
    """Label words that open a sentence, or follow a label."""
    done = 0
    for start in _sentence_starts(text):
        while start >= done and (found := _LABEL.match(text, start) or _unlisted(text, start)):
            yield found
            start = done = found.end()
            if not _is_label(found, structured=False):
                break


def _sentence_starts(text: str) -> Iterator[int]:
    """Where sentences start; only the first, unless the text shows some sign of having labels."""
    yield 0
    colons = ":" in text and text.count(":") > text.count("://")
    if colons or "\n" in text or "\r" in text or "Conclusion" in text or _LABEL.match(text):
        yield from (end.end() for end in _SENTENCE_END.finditer(text) if end["hard_wrap"] is None)


def _unlisted(text: str, start: int) -> re.Match[str] | None:
    """Match a label of ordinary words in capitals before a colon: `WHAT IS KNOWN ALREADY:`."""
    found = _UNLISTED_LABEL.match(text, start)
    if not found or _is_in_capitals(found):
        return None
    return (
        found if english_words() >= set(found["label"].lower().replace(",", "").split()) else None
    )


def _is_label(candidate: re.Match[str], structured: bool) -> bool:
    name = candidate["label"]
    if candidate["colon"]:
        return True
    if name.islower() or (name.isupper() and _is_in_capitals(candidate)):
        return False
    word, next_initial = _following(candidate)
    if candidate["stop"] or _has_own_line(candidate):
        return not word.islower() or name.isupper()
    if word in _OPENERS or (word[:1].isupper() and (structured or name.isupper())):
        return True
    if name != "Abstract" or not word[:1].isupper() or word in _ABSTRACT_THINGS:
        return False
    return not next_initial.isupper() or bool(_LABEL.match(candidate.string, candidate.end()))


def _following(candidate: re.Match[str]) -> tuple[str, str]:
    """The next word, and the first character of the one after."""
    words = _NEXT_WORDS.match(candidate.string, candidate.end())
    return (words[1], words[2]) if words else ("", "")


def _is_set_apart(candidate: re.Match[str]) -> bool:
    return candidate["label"][0].isupper() and not _following(candidate)[0].islower()


def _has_own_line(candidate: re.Match[str]) -> bool:
    start = candidate.start("label")
    before = candidate.string[max(0, start - 80) : start].rstrip(" ")
    return candidate["line_end"] is not None and before[-1:] in "\r\n"


def _is_in_capitals(candidate: re.Match[str]) -> bool:
    """Whether the text after a label is all in capitals, so that its own mean nothing."""
    return candidate.string[candidate.end() : candidate.end() + 60].isupper()
