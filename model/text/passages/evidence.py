"""What the words of a sentence or a title say about its language."""

import re
from dataclasses import dataclass

from model.text.english import FUNCTION_WORDS, english_words
from model.text.language import FOREIGN_PARTICLES

Span = tuple[int, int]

# Greek counts only as words, not as α or β alone.
_OTHER_SCRIPT = re.compile(r"[\u0400-\u1dff\u1f00-\u1fff\u2e80-\ud7ff]|[\u0370-\u03ff]{3}")
_TOKEN = re.compile(r"[^\W\d_]++|[,;()]")
_QUOTATION = re.compile(r"""["„][^"„]*+"|«[^«»]*+»|《[^《》]*+》|(?<!\w)'[^']++'(?!\w)""")
_UNSPACED_SCRIPTS = "\u2e80"  # From here on, a character is about a word.

# These also join the parts of names, as in Maria de la Cruz or Smith et al.
_NAME_PARTICLES = frozenset(
    """al bin da das de dei del della den der des di do dos du el et la las le los ten ter van von
    y zu""".split()  # noqa: SIM905
)
_PARTICLES = (FOREIGN_PARTICLES | _NAME_PARTICLES).union(
    """à ce ces cet cette est nous par pas sont avec als auch für nach nicht sich sind über werden
    wie wir wird como entre es este esta fue lo más su sus é foi não os pelo pela che degli gli
    questo sono dit deze niet op worden wordt zijn är att det ett för på som ja että ei oli ovat
    jest nie oraz się je jsou adalah dari ini bir bu için ile în și és az egy của và""".split()  # noqa: SIM905
)
# English function words that are as common in some other language.
_SHARED = frozenset(
    {"a", "an", "are", "as", "at", "by", "for", "in", "is", "on", "over", "to", "via", "was"}
)
# English shares its Latin words with many languages, but seldom words that are spelt like these.
_NATIVE_SPELLING = re.compile(r"w|th|sh|gh|ea.|oo|(?:ed|ing|y)$")
_ENGLISH_OPENING = re.compile(
    r"(?:The|This|These|We|Our|It|Here we|In (?:this|the|his|her)) [a-z]{2,}+ (?!(?:de|der|des) )"
)
_STRONG = 3


@dataclass(frozen=True, slots=True)
class LanguageEvidence:
    """Weighted counts of a passage's words. Unknown words with a capital count as neither."""

    english: int
    foreign: int
    has_foreign_grammar: bool  # Unlike a list of species, people or chemicals.
    other_script: bool

    @property
    def is_english(self) -> bool:
        return self.english >= 4 and self.english > self.foreign

    @property
    def is_foreign(self) -> bool:
        return self.has_foreign_grammar and self.foreign >= max(5, 2 * self.english)


def weigh(passage: str) -> LanguageEvidence:
    """Count the signs of English and of other languages, leaving aside what the passage quotes."""
    passage = without_quotations(passage)
    tokens = _TOKEN.findall(passage.lower() if passage.isupper() else passage)
    english = foreign = other_script = particles = streak = longest_streak = 0
    for index, token in enumerate(tokens):
        word = token.lower()
        is_plain = token.islower() or (index == 0 and token.istitle())
        is_unknown = False
        if not word.isascii() and _OTHER_SCRIPT.search(word):
            other_script += len(word) if word[-1] >= _UNSPACED_SCRIPTS else 2
        elif word in _PARTICLES and not (token.isupper() and len(token) > 1):
            in_name = word in _NAME_PARTICLES and not _next_is_plain(tokens, index)
            foreign += is_plain if in_name else 1 + is_plain
            particles += is_plain and not in_name and word not in ("et", "al")
        elif len(word) > 1 and (word in english_words() or word in FUNCTION_WORDS):
            english += _english_weight(word, is_plain)
        elif len(word) > 1 and token.islower():
            is_unknown = True
            foreign += 1 if word.isascii() else 2
        if len(word) > 1 or not word.isalpha():
            streak = streak + 1 if is_unknown else 0
            longest_streak = max(longest_streak, streak)
    if _ENGLISH_OPENING.match(passage) or _introduces_title(tokens):
        english += foreign + other_script
    has_grammar = bool(other_script or particles or longest_streak >= 3)
    return LanguageEvidence(english, foreign + other_script, has_grammar, other_script > foreign)


def _introduces_title(tokens: list[str]) -> bool:
    """Whether English words lead up to a capital, as in `Proust wrote À la recherche…`."""
    is_english = False
    if tokens and tokens[0].lower() in _PARTICLES:
        return False
    for token in tokens[1:]:
        if not token.islower():
            if is_english and token.isalpha():
                return True
        elif token not in english_words() and token not in FUNCTION_WORDS:
            return False
        else:
            is_english = is_english or _english_weight(token, is_plain=True) == _STRONG
    return False


def without_quotations(passage: str) -> str:
    """A passage's own words, unless it is little more than a quotation."""
    unquoted = _QUOTATION.sub(",", passage)
    return unquoted if len(unquoted.split()) >= 3 else passage


def _next_is_plain(tokens: list[str], index: int) -> bool:
    following = tokens[index + 1] if index + 1 < len(tokens) else ""
    return following.islower() and following not in _NAME_PARTICLES


def _english_weight(word: str, is_plain: bool) -> int:
    if word in _SHARED or not is_plain:
        return 1
    return _STRONG if word in FUNCTION_WORDS or _NATIVE_SPELLING.search(word) else 1


def is_list_of_names(passage: str) -> bool:
    """Whether a passage is only short items such as `Quercus robur, Fagus sylvatica`."""
    items = [item.split() for item in re.split("[,;]", passage)]
    are_names = all(0 < len(words) <= 5 and not words[0].islower() for words in items)
    return len(items) > 1 and are_names and not weigh(passage).has_foreign_grammar
