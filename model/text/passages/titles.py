"""The foreign parts of a title that is given in several languages."""

import re
from itertools import groupby

from model.text.english import FUNCTION_WORDS, english_words, is_listed
from model.text.language import FOREIGN_PARTICLES, identified_as_foreign, is_foreign
from model.text.passages.evidence import Span, is_list_of_names, weigh, without_quotations

_OTHER = r"[\u0370-\u1dff\u2e80-\ud7ff]"
_SEPARATOR = re.compile(
    rf"""[ ](?:=|//?|\|\|?)[ ] | \n
    | (?<=[^\W\dA-Z]{{3}})=[ ]?(?=\w{{3}})
    | (?:(?<=[\w)"]{{3}}[.?!])|(?<=[\w)"]{{3}}[ ]\.))[ ](?![a-z]) | (?<=。)[ ]?
    | [ ]?[(\[](?=[^()\[\]]*+[)\]]\.?$) | (?<=\])[ ](?=[A-Z])   # Brackets at either end.
    | (?<={_OTHER}{{3}})(?:[ ][-–—:]|[:;])?[ ](?=[A-Z]\w*+[ ][A-Za-z]++[ ]?[A-Za-z])
    | (?<=[a-z]{{3}})(?:[ ][-–—:]|[:;])?[ ](?={_OTHER}{{6}}|{_OTHER}++[ ]{_OTHER})
    """,
    re.VERBOSE,
)
# These more often open a subtitle, so they part only a title that would otherwise be lost whole.
_SUBTITLE_MARK = re.compile(r"(?:[ ]?[:;]|[ ][-–—])[ ](?![a-z])")
_SHORTEST_TRANSLATION = 4  # In words. Foreign titles often borrow a shorter English term.
_LONGEST_NAME = 9
# The others are as common in some other language.
_JOINING_WORDS = FUNCTION_WORDS - {"an", "as", "at", "for", "is", "of", "over", "to", "via", "was"}
_NAME_WITH_PARTICLE = re.compile(r"\b(?:(?:Der?|El|L[aeo]s?|V[ao]n) ){1,2}\w+")
_AUTHOR_OF_A_WORK = re.compile(r"\b[A-ZÀ-Þ]\w{2,30}+'s [A-ZÀ-Þ]")
_TAXON = re.compile(r"\b(?:var|subsp|ssp|spp?|nov|cv|pv)\.|[a-z] L\.")
_WORD = re.compile(r"[^\W\d_]{2,}")


def foreign_spans(title: str) -> list[Span]:
    """The parallel titles that are not English; the whole title if no part of it is."""
    words = _WORD.findall(title.lower())
    unknown = len(words) - sum(map(english_words().__contains__, words))
    if unknown <= 1 and title.isascii() and "=" not in title:
        return []
    separators = list(_SEPARATOR.finditer(title))
    starts = [0, *(separator.end() for separator in separators)]
    ends = [*(separator.start() for separator in separators), len(title)]
    parts = [title[start:end] for start, end in zip(starts, ends, strict=True)]
    if not separators or not any(map(_is_english, parts)):
        return _all_but_a_translation(title) if _is_foreign(title) else []

    # " = " is the cataloguers' sign for a parallel title, so there a single word may be judged.
    parallel = " = " in title
    foreign = [_is_foreign_part(part, parallel) for part in parts]
    spans = []
    for is_cut, run in groupby(range(len(parts)), key=foreign.__getitem__):
        if is_cut:
            indices = list(run)
            first, last = indices[0], indices[-1]
            start = ends[first - 1] if first else 0
            spans.append((start, starts[last + 1] if last + 1 < len(parts) else len(title)))
    return spans


def _all_but_a_translation(title: str) -> list[Span]:
    """All of a foreign title, except English that opens or closes it beyond a colon or a dash."""
    marks = list(_SUBTITLE_MARK.finditer(title))
    if len(marks) % 2:  # If the title has a subtitle, so has its translation.
        middle = marks[len(marks) // 2]
        if _is_translation(title[middle.end() :]):
            return [(0, middle.end())]
        if _is_translation(title[: middle.start()]):
            return [(middle.start(), len(title))]
    return [(0, len(title))]


def _is_translation(part: str) -> bool:
    return len(part.split()) >= _SHORTEST_TRANSLATION and _is_english(part)


def _is_english(part: str) -> bool:
    evidence = weigh(part)
    listed = sum(map(is_listed, _WORD.findall(part)))
    return listed >= 2 and evidence.english > 2 * evidence.foreign and not is_foreign(part)


def _is_foreign(text: str) -> bool:
    """Whether a text is foreign, and neither a list of names nor English around a quotation."""
    if not is_foreign(without_quotations(text)) or is_list_of_names(text):
        return False
    if _is_english_round_names(text) or _is_english_before_a_work(text):
        return False
    evidence = weigh(text)
    return not evidence.is_english and (evidence.has_foreign_grammar or "'s " not in text)


def _is_english_round_names(text: str) -> bool:
    """Whether all but the names is English: `Diego Rivera in Detroit`, `Van Der Waals Forces`."""
    words = _WORD.findall(text)
    lower = {word for word in words if word.islower()}
    rest = _WORD.findall(_NAME_WITH_PARTICLE.sub("", text))
    if not FOREIGN_PARTICLES.isdisjoint(map(str.lower, rest)):
        return False
    if not lower:
        return bool(rest) and all(map(is_listed, rest))
    if not lower & _JOINING_WORDS:
        return False
    unknown = [word for word in lower if not is_listed(word)]
    if lower & _JOINING_WORDS != {"in"}:
        return len(unknown) <= 1 and all(map(str.isascii, unknown))
    # German and Dutch have "in" too, but German nouns are longer than most names.
    return not unknown and all(len(word) <= _LONGEST_NAME or is_listed(word) for word in words)


def _is_english_before_a_work(text: str) -> bool:
    """Whether English leads up to an author's work: `Exile in Camus's La Peste`."""
    if not (author := _AUTHOR_OF_A_WORK.search(text)):
        return False
    words = _WORD.findall(text, 0, author.start())
    is_english = all(is_listed(word) for word in words if word.islower())
    return is_english and FOREIGN_PARTICLES.isdisjoint(map(str.lower, words))


def _is_foreign_part(part: str, parallel: bool) -> bool:
    if not parallel:
        return (_is_foreign(part) or _has_foreign_words(part)) and not _may_be_name(part)
    words = _WORD.findall(part)
    unknown = [word for word in words if len(word) > 4 and not is_listed(word)]
    # In "Droit et religion" a particle is all that tells; a longer part may be half English.
    has_particle = len(words) <= _SHORTEST_TRANSLATION and not FOREIGN_PARTICLES.isdisjoint(words)
    looks_foreign = has_particle or 2 * len(unknown) > len(words)
    return not _is_english(part) and (looks_foreign or _is_foreign(part))


def _has_foreign_words(part: str) -> bool:
    """Beside an English title, a part's words may make up for some doubt of CLD3's."""
    evidence = weigh(part)
    if not evidence.has_foreign_grammar or evidence.foreign < 3 * max(evidence.english, 1):
        return False
    return identified_as_foreign(part, confidence=0.3)


def _may_be_name(part: str) -> bool:
    """Whether a part may be a taxon or a person, as in `Maria de la Cruz` or `Apis mellifera L.`"""
    if _TAXON.search(part):
        return True
    if weigh(part).has_foreign_grammar:
        return False
    words = _WORD.findall(part)
    if part.isascii() and len(words) <= 3 and not FOREIGN_PARTICLES.intersection(words):
        return True
    # German capitalises its nouns too, but they are longer than most names.
    return all(len(word) <= (3 if word.islower() else _LONGEST_NAME) for word in words)
