"""How both protocols read text before they compare it.

Deliberately apart from `model.text`: published scores were made with these rules, so they must
not move when the model's own tokens do.
"""

import re
import unicodedata
from functools import lru_cache

from nltk.stem.porter import PorterStemmer

DIGIT = "<digit>"
_HYPHEN = re.compile("[-\u2010\u2011]")
_TOKEN = re.compile(r"<digit>|<unk>|\w+|[^\w\s]")
_NOT_IN_A_PREDICTION = frozenset({"<unk>", ",", "."})

_stem = lru_cache(maxsize=2**18)(PorterStemmer().stem)


def tokenise(text: str) -> list[str]:
    """Lower-cased words and marks, split on hyphens, with long numbers as `<digit>`."""
    text = _HYPHEN.sub(" ", unicodedata.normalize("NFC", text).lower())
    return [DIGIT if len(t) > 1 and t.isdecimal() else t for t in _TOKEN.findall(text)]


def normalise(text: str, *, stemmed: bool = False) -> str:
    """Porter stems joined by spaces. Stemming twice changes some words, hence `stemmed`."""
    tokens = tokenise(text)
    return " ".join(tokens if stemmed else map(_stem, tokens))


def is_valid_prediction(normalised: str) -> bool:
    return bool(normalised) and _NOT_IN_A_PREDICTION.isdisjoint(normalised.split())
