"""What a token's capital says: whether the token is part of a name."""

import re
from enum import IntEnum

import numpy as np

from model.arrays import Flags, Ints
from model.record import FieldName
from model.text.english import english_words
from model.text.words import Kind, folded

# Lower-case words that stand inside names: "Vincent van Gogh", "Roe v. Wade".
_PARTICLES = frozenset(
    "al bin da de del della der di du ibn la le v. van von".split()  # noqa: SIM905
)
# An unknown word that ends so is a technical term, and any other is taken for a name.
_TECHNICAL = re.compile(
    r"(ation|ity|ism|ogy|graphy|metry|pathy|[oy]sis|itis|emia|ase|ous|ical|cyte|oid"
    r"|\w{7}(?:ane|ate|ene|ide|ine|ol|ose))s?$"
)
_SENTENCE_ENDS = frozenset(".?!:—•")


class Capital(IntEnum):
    """How a token's case bears on names."""

    NONE = 0
    SENTENCE_END = 1  # The next word has a capital whatever it is.
    PARTICLE = 2
    STYLED = 3  # A capital that the word would have here anyway, as in a heading.
    NAME = 4


def capital_of(token: str, kind: Kind) -> Capital:
    """What the spelling alone tells: a capital on a word that English does not have is a name's."""
    if token in _SENTENCE_ENDS:
        return Capital.SENTENCE_END
    if token in _PARTICLES:
        return Capital.PARTICLE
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


def in_context(capitals: Ints, after_break: Flags, text: str, field: FieldName) -> Ints:
    """Of one field's tokens, with a capital in mid-sentence taken for a name's as well."""
    if field == "title" and in_title_case(text):
        return capitals
    opens_sentence = after_break.copy()
    opens_sentence[1:] |= capitals[:-1] == int(Capital.SENTENCE_END)
    chosen_freely = (capitals == int(Capital.STYLED)) & ~opens_sentence
    return np.where(chosen_freely, int(Capital.NAME), capitals)


def name_links(capitals: Ints, after_break: Flags) -> Flags:
    """[tokens + 1]: whether each token goes on with the name that the one before it is part of."""
    in_name = capitals == int(Capital.NAME)
    is_particle = capitals[1:-1] == int(Capital.PARTICLE)
    in_name[1:-1] |= is_particle & in_name[:-2] & in_name[2:]
    links = np.zeros(len(capitals) + 1, np.bool_)
    links[1:-1] = in_name[:-1] & in_name[1:] & ~after_break[1:]
    return links


def in_title_case(title: str) -> bool:
    initials = [word[0] for word in title.split()[1:] if len(word) > 4]
    return 2 * sum(map(str.islower, initials)) <= len(initials)
