"""Tokenisation 2: names keep their inner punctuation, and only forms of one word share a stem."""

import re
from collections.abc import Mapping
from functools import lru_cache

from model.record import FieldName
from model.text import words
from model.text.english import english_words
from model.text.name_words import GIVEN_NAMES, MONARCHS
from model.text.rules.word_forms import american, singular
from model.text.words import STOP_WORDS, Kind

# Whether a full stop or an apostrophe belongs to its word depends on more context than one pattern
# can see. Those that do are first replaced by these, which cleaned text does not hold.
_DOT, _APOSTROPHE = "\x01", "\x02"
_RESTORED = str.maketrans({_DOT: ".", _APOSTROPHE: "'"})

_TOKEN = re.compile(
    r"""(?![ ])(                                          # Spares a space all the tries below.
      [A-Z]?+[a-z]{1,48}+(?=[ ,;)\-]|[.:][ \n])(?!,[a-zA-Z]'?-)  # most words, found early for speed
    | [,.](?=[ ])                                         # and most marks
    | (?:[A-Za-z]\.){2,6}(?![^\W_]) | (?:[A-Z]\.){1,5}[A-Z]\b | Ph\.D\b\.?       # U.S., e.g.
    | (?:\d{1,2}|[NOSopα-ω])'{0,2}
      (?:,(?:\d{1,2}|[NOSopα-ω])'{0,2}){1,9}(?=-[^\W\d]|-\()  # 1,4-dioxane, α,β-unsaturated
    | \d{1,2}(?:,\d{1,2}){1,3}\([A-Z]{1,3}\)[^\W_]{1,9}+    # 1,25(OH)2D3
    | \((?:[A-Z][a-z]?\d?){2,4}\)\d(?:[A-Z][a-z]?\d?){1,6}\b    # (NH4)2SO4
    | \[[A-Z][a-z]?\([\w()]{2,30}\](?:\d?[+−](?!\w))?         # [Ru(bpy)3]2+
    | (?:t|inv|der)\([\dXY]{1,2};[\dXY]{1,2}\)                # t(9;22), a translocation
    | 9/11\b(?!/)
    | [A-Z]\x01(?=[a-z]{3})                               # E.coli
    | \d'(?=-[^\W\d])                                     # 3'-UTR
    | \d{1,3}(?:,\d{3}){1,5}\b                            # 10,000
    | \((?:[+\-−±]|\d{0,2}[RSEZ](?:,\d{0,2}[RSEZ]){0,7})\)(?=-[^\W_])  # (R)-limonene, (2R,3S)-
    | \[\d{1,3}m?[A-Z][a-z]?\][^\W_]{2,32}+               # [18F]FDG
    | O\d{1,3}:[HK]\d{1,2}\b                              # O157:H7
    | (?:[A-Z][a-z]|[A-Z][A-Z\d]{2,4}):[A-Z]{3,4}\d{0,2}\b   # Nd:YAG, PEDOT:PSS
    | [A-Z][A-Z\d]{0,6}\*\d{1,4}(?::\d\d){0,3}\b            # the B*57:01 of HLA, CYP2D6*4
    | (?i:poly|mono|di|bis|tris?|tetra(?:kis)?)
      \([^\W_][\w ,'\-]{0,38}\)[^\W_]{0,20}               # poly(lactic acid), di(2-ethylhexyl)
    | (?:(?<![\w.])\.(?=NET\b))?
      [^\W_]{1,64}+
      (?:
          _[^\W_]{1,32}+                                  # read_csv
        | '(?![sS]\b)[^\W\d_]{1,32}+                      # O'Brien, Qur'an
        | \x01[^\W_]{1,32}+                               # Node.js
        | (?<=\d)\.\d[^\W_]{0,18}+                        # PM2.5, 802.11n
        | (?<![^\W_]{3})(?<=[A-Z])\.\d[^\W_]{0,18}+       # H.264, BA.2
        | (?<=[A-Za-z\d])[(\[][^\W_][\w,]{0,4}[)\]][^\W_]{1,20}+   # benzo[a]pyrene, NAD(P)H
        | \([0-3]{3,4}\)(?<!\(20[0-3]{2}\))                # Pt(111), but no year
        | \((?:I{1,3}|I?V|VI{1,3}|sp[23]?)\)              # Cr(VI), C(sp3)
        | ·\d{0,2}H2O\b                                   # CuSO4·5H2O
        | (?<![^\W_]{4})(?:\((?!s\))[^\W_]{1,2}\)){1,2}   # SU(2), Lp(a), 501(c)(3)
      ){0,6}+
      (?:'[sS]\b | \x02 | \x01(?![^\W_]) | (?:\+\+\d{0,2}|[+\#*])(?!\w))?  # Graves', St., C++
    | <digit> | \[digit\]
    | [^\s\-–]
    )""",
    re.VERBOSE,
)

_ABBREVIATIONS = frozenset(
    "v vs St Ste Mt Ft Dr Mr Mrs Ms Prof Rev sp spp ssp subsp var cv pv".split()  # noqa: SIM905
)
_COMPANIES = frozenset({"Co", "Corp", "Inc", "Ltd"})
# A full stop with a letter right after it, or one after a word of up to five letters.
_DOUBTFUL_DOT = re.compile(
    r"\.(?<=[^\W_]\.)(?:(?=[^\W\d_])|(?<![a-z]{4}\.)(?= \w)|(?<=subsp\.)(?= \w))"
)
_WORD_AFTER = re.compile(r"( ?)([^\W_]{1,64})(\.?)")
_WORDS_BEFORE = re.compile(r"(?:([^\W_]+)(\.? ?))??([^\W_]+)$")
# The letter after one of these is its label, and a full stop then ends the sentence.
_LABELLED = frozenset(
    """appendix category class complex cytochrome factor figure grade group hepatitis influenza
    kinase level model part phase plan protein section series stage study table type vitamin
    war""".split()  # noqa: SIM905
)
_QUOTATION_OR_POSSESSIVE = re.compile(r"(?<!\w)'[^\W\d](?:[^'\n]|'(?=\w)){0,80}+'|(?<=\ws)'(?= \w)")
_BREAK_AFTER_MARK = re.compile(r"(?<=[.?!:;])\n")
_CONTRACTION = re.compile(r"n't$|'(?:re|ve|ll|d|m)$|^(?:it|that|what|there|let|he|she|who)'s$")
_INITIAL = re.compile(r"[A-Z]\.")
_DOTTED_LETTERS = re.compile(r"(?:[A-Z]\.)+[A-Z]?|Ph\.D\.?")

_CAPITALS = re.compile(r"\b[A-Z]{2,}\b")
_SHOUTED_RUN = re.compile(r"[A-Z][A-Z\d'\-]*+(?:[,:]? [A-Z][A-Z\d'\-]*+\b){3,}")
_NEVER_ACRONYMS = frozenset({"AND", "ARE", "BY", "FOR", "FROM", "IN", "NOT", "OF", "THE", "WITH"})
# In a title that is all capitals, these are far more often the acronym than the word.
_USUAL_ACRONYM = re.compile(
    r"(?<!HEARING )(?<!VISUAL )(?<!TEACHING )(?<!DECISION )(?<!MOBILITY )\bAIDS\b(?! (?:TO|FOR)\b)"
    r"|(?<=\bTHE )US\b"
)
_LONGEST_ACRONYM = 4  # A longer word in capitals is as likely to be shouted: "WATER".
# Acronyms that are often written in lower case, so that they could pass for words or plurals.
_LISTED_ACRONYMS = frozenset(
    """ards copd dbms dna egfr ftir gwas hiv hplc mapk mems mers mri mrna pcos pcr rna sars spss url
    vegf""".split()  # noqa: SIM905
)


def pieces(text: str) -> list[str]:
    marked = _DOUBTFUL_DOT.sub(_marked_dot, text)
    if "\n" in text:  # After punctuation it tells nothing more, and should change nothing.
        marked = _BREAK_AFTER_MARK.sub(" ", marked)
    if "s' " in text:
        marked = _QUOTATION_OR_POSSESSIVE.sub(_marked_possessive, marked)
    cut = _TOKEN.split(marked)
    if marked == text:
        return cut
    return [piece if piece.isprintable() else piece.translate(_RESTORED) for piece in cut]


def _marked_possessive(match: re.Match[str]) -> str:
    """The apostrophe of "Graves' disease" is marked, and one that closes a quotation is not."""
    return _APOSTROPHE if match[0] == "'" else match[0]


def _marked_dot(match: re.Match[str]) -> str:
    text, at = match.string, match.start()
    before = _WORDS_BEFORE.search(text[max(0, at - 20) : at])
    after = _WORD_AFTER.match(text, at + 1)
    if not (before and after):
        return "."
    previous, between, word = before.groups("")
    space, following, next_dot = after.groups()
    if not space:
        return _DOT if _is_dotted_name(word, following) else "."
    if word in ("I", "V", "X") and _is_regnal(previous, following):
        return "."
    if len(word) == 1 and word.isupper() and between != ".":
        return _DOT if _is_initial(previous + between.strip(), following + next_dot) else "."
    if word in _COMPANIES:  # Anywhere but in the name of a case, its stop may end a sentence.
        return _DOT if following in ("v", "vs") else "."
    # "Bacillus sp. The strain ..." ends a sentence, and "St. Louis" does not.
    ends_sentence = following.istitle() and word.startswith("s")
    return _DOT if word in _ABBREVIATIONS and not ends_sentence else "."


def _is_dotted_name(head: str, tail: str) -> bool:
    """True of "Node.js" and "ASP.NET"; false where a space was lost, as in "the end.We"."""
    if len(tail) < 2 or tail.lower() in STOP_WORDS:
        return False
    if tail.islower():
        return not (head.islower() and len(tail) > 5 and tail in english_words())
    return tail == "NET"


def _is_initial(previous: str, following: str) -> bool:
    """Whether a lone capital between these words is an initial or a genus, as in "T. S. Eliot"
    and "E. coli", and not the end of a sentence, as in "vitamin D. Results"."""
    word = following.removesuffix(".")
    if _INITIAL.fullmatch(following):
        return True
    if word.islower():
        return len(word) > 2 and word not in STOP_WORDS
    if previous.lower() in _LABELLED or word.lower() in STOP_WORDS or not word[1:2].islower():
        return False
    return previous.istitle() or word.lower() not in english_words()


def _is_regnal(previous: str, following: str) -> bool:
    """Whether a numeral between these words is a monarch's, as in "Charles I. Resistance grew"."""
    is_common = following.istitle() and following.lower() in english_words()
    return previous.lower() in MONARCHS and is_common and following.lower() not in GIVEN_NAMES


def without_shouting(texts: Mapping[FieldName, str]) -> Mapping[FieldName, str]:
    """An acronym stays where the rest of the record has it, or where it hardly can be a word."""
    shouted = {name: runs for name, text in texts.items() if (runs := _shouted(text, name))}
    if not shouted:
        return texts
    calm = {name: _lowered(text, shouted.get(name, [])) for name, text in texts.items()}
    acronyms = {word for text in calm.values() for word in _CAPITALS.findall(text)}
    for name in shouted:
        letters = list(calm[name])
        kept = [word for word in _CAPITALS.finditer(texts[name]) if word[0] in acronyms]
        for word in [*kept, *_USUAL_ACRONYM.finditer(texts[name])]:
            letters[word.start() : word.end()] = word[0]
        calm[name] = "".join(letters)
    return calm


def _shouted(text: str, field: FieldName) -> list[tuple[int, int]]:
    """The stretches that are in capitals for emphasis or style. A lone short word is not one."""
    if text.isupper():
        has_long_word = any(len(word) > _LONGEST_ACRONYM for word in _CAPITALS.findall(text))
        is_prose = has_long_word or not _NEVER_ACRONYMS.isdisjoint(text.split())
        return [(0, len(text))] if is_prose else []
    if field != "title" and " OF " not in text and " THE " not in text:  # Spares a slow search.
        return []
    runs = _SHOUTED_RUN.finditer(text)
    return [run.span() for run in runs if not _NEVER_ACRONYMS.isdisjoint(run[0].split())]


def _lowered(text: str, stretches: list[tuple[int, int]]) -> str:
    parts, done = [], 0
    for start, end in stretches:
        parts += [text[done:start], words.lowered(text[start:end])]
        done = end
    return "".join([*parts, text[done:]])


def kind_of(token: str) -> Kind:
    if token.isalpha():  # Most are, and none of the patterns below can match.
        return Kind.WORD if _is_acronym(token) else words.kind_of(token)
    lower = token.lower()
    if lower in ("e.g.", "i.e."):
        return Kind.MARK
    if lower in ("v.", "vs.") or _CONTRACTION.search(lower):
        return Kind.STOP
    if _INITIAL.fullmatch(token) or (token[-1] == "." and token[:-1] in _ABBREVIATIONS):
        return Kind.PREFIX
    if token[0].isdigit() and not token.strip("0123456789,'"):
        return Kind.INTEGER
    opens_on_mark = token[0] in "([." and len(token) > 2 and token not in words.PLACEHOLDERS
    if _is_acronym(token) or opens_on_mark:  # NO, (R), [18F]FDG, .NET
        return Kind.WORD
    return words.kind_of(token)


@lru_cache(maxsize=1 << 13)  # `root_of` asks again at once, and keys soon after.
def stem_of(token: str) -> str:
    """The singular in American spelling, without case or accents. An acronym that is spelt like
    a word keeps its capitals, so that AIDS is not aid, while DNA is still dna."""
    if _DOTTED_LETTERS.fullmatch(token):
        token = token.replace(".", "")
    bare = token.removesuffix("'s").removesuffix("'") or token
    if len(bare) > 2 and bare[-1] == "s" and bare[-2].isupper():  # GNNs
        bare = bare[:-1]
    if _is_acronym(bare):
        return bare
    word = words.folded(bare)
    if word in _LISTED_ACRONYMS or (bare.isupper() and len(bare) <= _LONGEST_ACRONYM):
        return word  # GWAS is no plural.
    return american(singular(word)) if word.isalpha() else word


def root_of(token: str) -> str:
    return words.porter_stem(stem_of(token).lower())


def _is_acronym(token: str) -> bool:
    """Whether the token is a short run of capitals that would otherwise be taken for a word."""
    if not (2 <= len(token) <= _LONGEST_ACRONYM and token.isupper()) or token in _NEVER_ACRONYMS:
        return False
    lower = token.lower()
    return lower in STOP_WORDS or (lower in english_words() and lower not in _LISTED_ACRONYMS)
