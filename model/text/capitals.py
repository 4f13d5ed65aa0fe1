"""What a token's capital says: whether the token is part of a name."""

import re
from enum import IntEnum

import numpy as np

from model.arrays import Flags, Ints
from model.record import FieldName
from model.text.english import FUNCTION_WORDS, english_words
from model.text.name_words import NAME_ENDINGS, NAME_PARTS
from model.text.words import STOP_WORDS, Kind, folded, word_hash

# Lower-case words that stand inside names: "Vincent van Gogh", "Roe v. Wade".
_PARTICLES = frozenset(
    "al bin da de del della der di du ibn la le upon v v. van von".split()  # noqa: SIM905
)
# An unknown word that ends so is a term, and any other is taken for a name.
_TECHNICAL = re.compile(
    r"(ation|ity|ism|ogy|graphy|metry|pathy|[oy]sis|itis|emia|ase|ous|ical|cyte|oid"
    r"|\w{4}(?:hood|ship|(?:ed|ess|i|ish|ive|ous)ness)|\w{7}(?:ane|ate|ene|ide|ine|ol|ose))s?$"
)
_PREPOSITIONS = STOP_WORDS | FUNCTION_WORDS
_SAMPLE_CHARACTERS, _FEWEST_LONG_WORDS = 500, 15
# Twelve long words in lower case: more than an eighth of all that a sample has room for.
_PLAIN_PROSE = re.compile(r"(?>.*? [a-z]\S{4}){12}")
_SENTENCE_ENDS = frozenset(".?!:—•")


class Capital(IntEnum):
    """How a token's case bears on names."""

    NONE = 0
    SENTENCE_END = 1  # The next word has a capital whatever it is.
    OF = 2
    SMALL_WORD = 3  # Another that titles leave in lower case.
    ARTICLE = 4
    OPENING_ARTICLE = 5  # One with a capital.
    PARTICLE = 6  # In lower case, yet part of the name round it.
    STYLED = 7  # A capital that the word would have here anyway, as in a heading.
    NAME = 8


_FUNCTION_WORDS = {
    **dict.fromkeys(["of", "for"], Capital.OF),
    **dict.fromkeys(["and", "at", "from", "in", "on", "to", "with"], Capital.SMALL_WORD),
    **dict.fromkeys(["a", "an", "the"], Capital.ARTICLE),
    **dict.fromkeys(["A", "An", "The"], Capital.OPENING_ARTICLE),
}
# These patterns read a text's `Capital` values as digits. Their group is the function words inside
# a name. A bare "and" is left out, as it more often parts two names.
_CAPITALISED = f"[{Capital.STYLED}{Capital.NAME}]"
_GULF_OF_MEXICO = re.compile(f"{_CAPITALISED}({Capital.OF}{Capital.ARTICLE}?)(?={_CAPITALISED})")
_THE_SOUND_AND_THE_FURY = re.compile(
    f"{Capital.OPENING_ARTICLE}{_CAPITALISED}+({Capital.SMALL_WORD}{Capital.ARTICLE}){_CAPITALISED}"
)
_NAME_WORDS = frozenset(map(word_hash, NAME_PARTS | NAME_ENDINGS))


def capital_of(token: str, kind: Kind) -> Capital:
    """What the spelling alone tells: a capital on a word that English does not have is a name's."""
    if token in _SENTENCE_ENDS:
        return Capital.SENTENCE_END
    if token in _PARTICLES:
        return Capital.PARTICLE
    if token in _FUNCTION_WORDS:
        return _FUNCTION_WORDS[token]
    if not token[0].isupper() or kind not in (Kind.WORD, Kind.PREFIX):
        return Capital.NONE
    if token.endswith("."):  # An initial, or several.
        return Capital.NAME
    word = folded(token).removesuffix("'")
    if token.isupper() or not word.replace("'", "").isalpha() or not token[-2:].islower():
        return Capital.NONE  # An acronym or a formula.
    return Capital.STYLED if word in english_words() else Capital.NAME


def could_be_name(word: str) -> bool:
    """Whether a capitalised word that the model does not know should keep its capital."""
    return word.lower() not in english_words() and not _TECHNICAL.search(word)


def in_context(
    capitals: Ints, words: Ints, after_break: Flags, text: str, field: FieldName
) -> Ints:
    """Of one field's tokens, with a capital in mid-sentence taken for a name's as well."""
    if in_title_case(text, field):
        return capitals
    opens_sentence = after_break.copy()
    opens_sentence[1:] |= capitals[:-1] == int(Capital.SENTENCE_END)
    chosen_freely = (capitals == int(Capital.STYLED)) & ~opens_sentence
    marked = np.where(chosen_freely, int(Capital.NAME), capitals)
    marked[_inside_names(capitals * ~opens_sentence, words)] = Capital.PARTICLE
    return marked


def _inside_names(capitals: Ints, words: Ints) -> list[int]:
    """The places of function words that belong to the name round them."""
    digits = (capitals + ord("0")).astype(np.uint8).tobytes().decode()
    names = list(_THE_SOUND_AND_THE_FURY.finditer(digits))
    for name in _GULF_OF_MEXICO.finditer(digits):
        # After a word that is a name by itself, another follows: "the Orchidaceae of Brazil".
        if capitals[name.start()] == Capital.STYLED or words[name.start()] in _NAME_WORDS:
            names.append(name)
    return [place for name in names for place in range(*name.span(1))]


def name_links(capitals: Ints, after_break: Flags) -> Flags:
    """[tokens + 1]: whether each token goes on with the name that the one before it is part of."""
    in_name = capitals == int(Capital.NAME)
    is_particle = capitals == int(Capital.PARTICLE)
    two_inside = in_name[:-3] & is_particle[1:-2] & is_particle[2:-1] & in_name[3:]  # "van der"
    in_name[1:-2] |= two_inside
    in_name[1:-1] |= is_particle[1:-1] & in_name[:-2] & in_name[2:]
    links = np.zeros(len(capitals) + 1, np.bool_)
    links[1:-1] = in_name[:-1] & in_name[1:] & ~after_break[1:]
    return links


def in_title_case(text: str, field: FieldName) -> bool:
    """Whether a field capitalises its words as a matter of style.

    A body may too, if it is a book's table of contents. It is judged more strictly than a title,
    as prose can be thick with names, and by its middle, as a paper opens with its authors.
    """
    if field != "title":
        text = text[max(0, (len(text) - _SAMPLE_CHARACTERS) // 2) :][:_SAMPLE_CHARACTERS]
        if _PLAIN_PROSE.match(text):
            return False
    words = [word for word in text.split()[1:] if len(word) > 4]
    lower = [word for word in words if word[0].islower()]
    if field != "title":
        return len(words) >= _FEWEST_LONG_WORDS and len(lower) <= len(words) / 8
    # Title Case leaves a species or a preposition in lower case, but no ordinary word.
    ordinary = [word for word in lower if word in english_words() and word not in _PREPOSITIONS]
    return len(lower) <= len(words) / 2 and (not ordinary or len(ordinary) < len(words) / 4)
