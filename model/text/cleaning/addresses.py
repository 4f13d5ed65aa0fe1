"""URLs, DOIs and e-mail addresses, whose parts are not words of the text."""

import re
from collections.abc import Iterable

from model.text.edits import BREAK, Edit, substitutions

_SIGN = re.compile(r"\.(?:[A-Za-z]{2}|[0-9]{4,9}/)")  # Far quicker to look for than an address.

# A path takes brackets only in pairs, and leaves the punctuation that follows it.
_PART = r"""(?:[^\s<>"(){}\[\].,;:!?'\u3000-\u9fff\uff00-\uffef]|\([^\s()]{0,40}+\))"""
_RUN = rf"(?:[.,;:!?']{{0,3}}+{_PART})"
_WRAPPED = rf"(?:(?<=[/_=-])[ ]?\r?\n[ ]*+(?=[\w-]{{1,60}}+(?:/|\.[a-z]{{2}})){_RUN}++)"
_PATH = rf"{_RUN}++{_WRAPPED}*+"
_LABEL = r"[A-Za-z0-9][A-Za-z0-9-]{0,62}+"
_DOMAINS = "com|org|net|edu|gov|int|info|io|ai|co|ly|eu|uk|de|fr|nl|ch|ca|au|jp|cn|br|es|it|se|fi"
_ADDRESS = re.compile(
    rf"""
      \\href\{{[^{{}}]*+\}} | \\(?:url|doi)\{{[^{{}}]*+\}}
    | (?P<bracket>[(<\[])?
      (?: (?i:https?|s?ftps?|file|git|s3)://[ ]?{_PATH}
        | (?<![A-Za-z0-9.@+_-])
          (?: (?i:www)[0-9]?\.{_PATH}
            | (?i:doi:?[ ]?)?10\.[0-9]{{4,9}}/(?![0-9]{{1,2}}\.[0-9]+\b(?![./-]\w)){_PATH}
            | (?i:mailto:|e-?mail:[ ]?)?(?:[\w.+-]{{1,64}}+|\{{[\w., |-]{{1,200}}+\}})
              @(?:{_LABEL}\.){{1,6}}[A-Za-z]{{2,24}}+\b
            | (?!(?i:asp|ado|vb|ml)\.net|(?i:socket)\.io)
              (?:{_LABEL}\.){{1,6}}(?:{_DOMAINS})/{_RUN}*+
            | (?:[a-z][a-z0-9-]{{1,62}}+\.){{2,6}}(?:{_DOMAINS})\b(?!\.\w)
          )
      )
      (?(bracket)[)>\]]?)
    """,
    re.VERBOSE,
)


def drop_addresses(text: str) -> Iterable[Edit]:
    """Cut addresses, but not names such as Node.js, ASP.NET, TCP/IP or Amazon.com."""
    if _SIGN.search(text) or "://" in text:
        return substitutions(_ADDRESS, text, BREAK)
    return ()
