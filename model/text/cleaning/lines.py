"""Hard wraps: words broken at the end of a line, and the white space that is left."""

import re
from collections.abc import Iterable, Iterator

from model.text.edits import Edit, substitutions
from model.text.english import english_words

_HYPHEN_AND_GAP = re.compile(r"-(?<=\w-)(?P<gap>[ \r\n]++)(?=(?P<tail>\w{1,40}+)(?P<more>-)?)")
_LAST_WORD = re.compile(r"\w{1,40}+")
_WORD_OR_PAIR = re.compile(r"\b(?=(\w++)(-\w++)?)")
_CONJUNCTIONS = frozenset({"and", "or", "nor", "to", "versus", "vs"})
_ENDINGS = frozenset({"able", "ation", "ing", "ion", "ment", "ments", "tion", "tions", "tive"})
_BEFORE_ENDING = re.compile(rf"- (?<=[a-z]{{3}}- )(?=(?:{'|'.join(sorted(_ENDINGS))})\b)")
_SPACES = re.compile(r" [ \r\n]++|[\r\n][ \r\n]*+")


def join_broken_words(text: str) -> Iterator[Edit]:
    """Join the halves of each word that was hyphenated at the end of a line.

    `collec-⏎tion` loses its hyphen, `log-⏎structured` keeps it, and `pre-⏎and post-` its space.
    """
    wrapped = "\n" in text or "\r" in text
    if not wrapped and "- " not in text:
        return
    own_words: set[str] = set()
    for match in _HYPHEN_AND_GAP.finditer(text):
        hyphen, end = match.span()
        head, tail = _word_before(text, hyphen), match["tail"]
        if not match["gap"].strip(" "):
            if _was_unwrapped(head, tail):
                yield hyphen, end, ""
            continue
        own_words = own_words or _words_and_pairs(text)
        if _is_one_word(head, tail, own_words):
            yield hyphen, end, ""
        elif tail not in _CONJUNCTIONS or match["more"]:
            yield hyphen + 1, end, ""


def join_endings(text: str) -> Iterable[Edit]:
    """Join an ending to its word, even one that the word list lacks: `embrittle- ment`."""
    return substitutions(_BEFORE_ENDING, text, "")


def _word_before(text: str, position: int) -> str:
    backwards = _LAST_WORD.match(text[max(0, position - 40) : position][::-1])
    return backwards[0][::-1] if backwards else ""


def _words_and_pairs(text: str) -> set[str]:
    found = set(_WORD_OR_PAIR.findall(text.lower()))
    return {word for word, _ in found} | {word + second for word, second in found}


def _is_one_word(head: str, tail: str, own_words: set[str]) -> bool:
    """Whether two halves make a word with no hyphen.

    The field's own spelling elsewhere decides, else the usual spelling, else the halves' shapes.
    """
    changes_case = head[-1:].islower() and tail[0].isupper()
    for known in (own_words, () if changes_case else english_words()):
        if f"{head}-{tail}".lower() in known:
            return False
        if (head + tail).lower() in known:
            return (head + tail).isalpha()
    if not (head.isalpha() and head[-1].islower() and tail.isalpha() and tail.islower()):
        return False  # SARS-CoV-2, k-3, Navier-Stokes.
    return tail not in _CONJUNCTIONS and not (_stands_alone(head) and _stands_alone(tail))


def _was_unwrapped(head: str, tail: str) -> bool:
    """Whether `collec- tion` is a broken word whose line break has since become a space."""
    whole = tail.islower() and (head + tail).lower() in english_words()
    return whole and not (_stands_alone(head) and _stands_alone(tail))


def _stands_alone(half: str) -> bool:
    return len(half) == 1 or (half.lower() in english_words() and half not in _ENDINGS)


def collapse_spaces(text: str) -> Iterator[Edit]:
    """Trim the text, and leave one space for each run of white space."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    if start:
        yield 0, start, ""
    if "\n" in text or "\r" in text or "  " in text:
        for spaces in _SPACES.finditer(text, start, end):
            yield *spaces.span(), " "
    if start < end < len(text):
        yield end, len(text), ""
