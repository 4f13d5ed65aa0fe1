"""Tokenisation 1, for the models that were trained on it. Words are told apart by Porter stems."""

import re
from collections.abc import Mapping

from model.record import FieldName
from model.text import words
from model.text.words import Kind

_TOKEN = re.compile(
    r"""(
      \d{1,9}(?:\.\d{1,9}){1,4}[^\W_]{0,9}              # 802.11n
    | \b[A-Z]\.(?=\ [a-z]{3})                            # the genus in E. coli
    | [^\W_]{1,64}(?:'[sS]\b|(?:\+\+?|[\#*])(?!\w))?    # Alzheimer's, C++, C#, A*
    | <digit> | \[digit\]
    | [^\s\-–]
    )""",
    re.VERBOSE,
)
_ACRONYMS = frozenset({"CAN", "IT", "US", "WHO"})

pieces = _TOKEN.split


def without_shouting(texts: Mapping[FieldName, str]) -> Mapping[FieldName, str]:
    return {name: words.lowered(text) if text.isupper() else text for name, text in texts.items()}


def kind_of(token: str) -> Kind:
    return Kind.WORD if token in _ACRONYMS else words.kind_of(token)


def stem_of(token: str) -> str:
    return words.porter_stem(words.folded(token))


root_of = stem_of
