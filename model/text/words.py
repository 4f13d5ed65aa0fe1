"""What is known of a token from its spelling alone."""

import re
import threading
import unicodedata
from collections.abc import Iterable
from enum import IntEnum
from hashlib import blake2b
from zlib import crc32

import Stemmer

ENDINGS = 2048  # Buckets for a word's last three letters, which hint at its part of speech.
LONGEST_WORD = 48
HASH_BASE = 0x2545F4914F6CDD1D

# Corpora that hide their numbers write these in place of them.
PLACEHOLDERS = ("<digit>", "[digit]")

STOP_WORDS = frozenset(
    """about above after again against all also although am among an and another any are as at be
    because been before being below between both but by can cannot could did do does doing during
    each either et etc for from further had has have having he her here hers him his how however
    if in into is it its itself may me might more moreover most much must my neither no nor not of
    off on once only onto or other our ours out over own per rather same shall she should since so
    some such than that the their theirs them themselves then there thereby therefore these they
    this those though through thus to too toward towards under until up upon us using versus very
    via vs was we were what when where whereas whether which while who whom whose why will with
    within without would yet you your""".split()  # noqa: SIM905
)
_LONG_NUMBER = re.compile(r"[\d.]{2,}")
_LATIN = frozenset({"vivo", "vitro", "situ", "silico", "utero", "priori", "posteriori"})

# Plurals that Porter's stemmer does not join to their singulars.
IRREGULAR_PLURALS = {
    "analyses": "analysis", "automata": "automaton", "bacteria": "bacterium", "children": "child",
    "corpora": "corpus", "criteria": "criterion", "diagnoses": "diagnosis", "feet": "foot",
    "fungi": "fungus", "hypotheses": "hypothesis", "indices": "index", "larvae": "larva",
    "loci": "locus", "matrices": "matrix", "men": "man", "metastases": "metastasis",
    "mice": "mouse", "nuclei": "nucleus", "phenomena": "phenomenon", "spectra": "spectrum",
    "stimuli": "stimulus", "teeth": "tooth", "theses": "thesis", "vertices": "vertex",
    "viruses": "virus", "women": "woman",
}  # fmt: skip


class Kind(IntEnum):
    """The part that a token can play in a phrase."""

    WORD = 0
    LATIN = 1  # A word that lets a stop word open its phrase: "in vivo".
    INTEGER = 2
    STOP = 3
    LETTER = 4  # "A" and "I": stop words, except in "vitamin A" and "type I".
    PREFIX = 5  # An initial or "St.", which may open a phrase and never closes one.
    JOINER = 6  # Punctuation that may stand inside a phrase: "TCP/IP", "R&D".
    MARK = 7  # Never in a phrase.


class Shape(IntEnum):
    """How a token uses capitals and digits."""

    LOWER = 0
    CAPITALISED = 1
    UPPER = 2
    MIXED = 3
    WITH_DIGITS = 4
    UNKNOWN = 5


def kind_of(token: str) -> Kind:
    lower = token.lower()
    if lower in STOP_WORDS:
        return Kind.STOP
    if lower in ("a", "i"):
        return Kind.LETTER
    if lower in _LATIN:
        return Kind.LATIN
    if token in ("/", "&"):
        return Kind.JOINER
    if not token[0].isalnum() or len(token) > LONGEST_WORD:
        return Kind.MARK
    return Kind.INTEGER if token.isdigit() else Kind.WORD


def shape_of(token: str) -> Shape:
    if not token.isalpha() and any(map(str.isdigit, token)):
        return Shape.WITH_DIGITS
    if token == token.lower():
        return Shape.LOWER
    if token[1:] == token[1:].lower():
        return Shape.CAPITALISED
    return Shape.UPPER if token.isupper() else Shape.MIXED


def word_of(token: str) -> str:
    """The token as the network's vocabulary holds it, where all long numbers are one word."""
    if token in PLACEHOLDERS or _LONG_NUMBER.fullmatch(token):
        return PLACEHOLDERS[0]
    return folded(token)


def porter_stem(word: str) -> str:
    """The stem of a lower-case word, which also joins "community" to "communism"."""
    if len(word) < 3 or not word.isalpha():
        return word
    return _porter.stem(IRREGULAR_PLURALS.get(word, word))


def looks_like_adjective(word: str) -> bool:
    return bool(re.search(r"[a-z]{3}(al|ic|ous|ive|[ai]ble|ed|lly)$", word))


def ending_of(word: str) -> int:
    return crc32(word[-3:].encode(errors="replace")) % ENDINGS


def word_hash(word: str) -> int:
    """A signed 64-bit stand-in for a word, the same in every process, that NumPy can compare."""
    digest = blake2b(word.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)


def phrase_hash(stem_hashes: Iterable[int]) -> int:
    """A polynomial that wraps as NumPy's int64 does, so that arrays give the same value."""
    value = 0
    for stem in stem_hashes:
        value = value * HASH_BASE + stem
    return (value + 2**63) % 2**64 - 2**63


def lowered(text: str) -> str:
    """The text in lower case at the same length, which the lower case of İ would change."""
    return text.replace("İ", "i").lower()


def folded(token: str) -> str:
    """The token without case, accents, a possessive or a closing full stop."""
    word = token.lower().removesuffix("'s").removesuffix(".") or token
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)) or word


class _Porter(threading.local):
    """Porter's algorithm is frozen, unlike its successor, so stored stems never go stale."""

    def __init__(self) -> None:
        self._stemmer = Stemmer.Stemmer("porter", 0)  # Not safe to share between threads.

    def stem(self, word: str) -> str:
        return str(self._stemmer.stemWord(word))


_porter = _Porter()

NUMBER = word_hash(PLACEHOLDERS[0])  # The word hash of every long number.
