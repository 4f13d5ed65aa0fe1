"""Reference lists, whose titles and journals are not what a text is about."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from model.text.edits import BREAK, Edit, substitutions

_LIST_TAG = r"(?:[a-z]{1,20}:)?(?:ref-list|listBibl)\b"
_MARKED_UP = re.compile(
    rf"<{_LIST_TAG}[^<>]*+(?<!/)>(?:[^<]++|<(?!/?{_LIST_TAG}))*+(?:</{_LIST_TAG}\s*+>|(?=<)|$)"
    r"|\\begin\{thebibliography\}(?:[^\\]++|\\(?!end\{thebibliography))*+"
)

_NAME = r"(?:(?:van|von|de|der|da|di) ){0,2}[A-ZÀ-Þ\u0100-\u017f][\w'-]{1,30}+"
_AUTHOR = (
    rf"{_NAME}(?: {_NAME})?, [A-Z]\."  # Abel, A.
    rf"|{_NAME}(?: {_NAME})?, {_NAME}(?: [A-Z])?(?:\.|, and | \([12])"  # Abel, Anna.
    rf"|{_NAME}(?: {_NAME})? (?!UP)[A-Z]{{1,3}}(?:[,.]| ?\()"  # Abel AB, but not Oxford UP,
    rf"|(?:[A-Z]\.[ -]?){{1,3}}{_NAME}(?:[,.]| and [A-Z]| et al)"  # A. Abel,
)
_NUMBER = r"\[\w{1,9}\]|\(?[0-9]{1,3}[.)]"
# World Care Council (2001) Report
_BODY_AND_YEAR = (
    rf"(?:{_NAME},? (?:and |& |of |for )?){{1,8}}\([12][0-9]{{3}}[a-z]?\)[.:]? [A-Z\"']"
)
_ENTRY_START = (
    rf"\[[0-9]{{1,3}}\] ?[A-Z]|(?:(?:{_NUMBER}|[-*•0-9]{{1,3}}) ?)?(?:{_AUTHOR}|{_BODY_AND_YEAR})"
)
_ENTRY = re.compile(rf"\s*+(?:{_ENTRY_START})")

_SIGNS = ("reference", "r e f", "bibliogra", "literature", "sources", "works c", "notes")
_HEADING = re.compile(
    rf"""(?:^|(?<=[.!?)\]"\d\r\n])) [ \#]{{0,9}}+(?:[0-9IVX]{{1,4}}\.?[ ]{{1,9}}+)?
      (?i:(?:(?:select(?:ed)?|list\ of|notes\ and|cited)\ )?
        (?: references(?:\ cited|\ and\ notes|\ and\ further\ reading)? | reference\ list
          | bibliographic(?:al)?\ references | bibliography | (?:works|literature|sources)\ cited
          | works\ consulted | endnotes | (?<=cited\ )literature | r\ e\ f\ e\ r\ e\ n\ c\ e\ s
          | (?:foot)?notes(?=:?[ ]*+[\r\n])
      ))
      (?i:[:.]?\s{{1,9}}+primary\ (?:sources|literature|works))?
      [ ]?[:.]?(?=\s*+[^\sa-z,;)]|[ ]*+[\r\n])
    # A vaguer heading, or one in the middle of a sentence, must have an entry right after it.
    | \b(?=[A-Z])(?i:references|bibliography|works\ cited|literature(?:\ cited)?|sources):?
      (?=\s++(?-x:{_ENTRY_START}))""",
    re.VERBOSE,
)
_NEXT_PART = re.compile(
    r"""(?:^|(?<=[.\d\r\n]))[ \#]{0,9}+(?=[A-Z])
    (?i:appendix|appendices|annex|acknowledge?ments?|supplementary\ (?:materials?|information)
      | chapter\ (?:[0-9]++|[ivx]++|one|two|three|four|five|six|seven|eight|nine|ten)
    )\b(?![ ]?[,)]|[ ](?:in|of|to)\b)  # Not an entry's "Chapter 3 in".
    """,
    re.VERBOSE,
)

_PIECE_END = re.compile(
    rf"""[.!?](?<!\b[A-Z]\.)(?<!\b(?:al|cf|pp)\.)(?<!\b[ei]\.[ge]\.)["')]?(?=\s)"""
    rf"""|\n(?:(?= *+\r?\n)|(?= *+(?:{_NUMBER}|{_AUTHOR})))"""
    r"|(?<=[0-9])(?=\r?\n[A-Z0-9])"  # Some styles end an entry with its pages, and no full stop.
)
_YEAR = re.compile(  # But not as prose gives it: "in 2004".
    r"(?<!\b(?:[Ii]n|[Bb]y|of|to) )(?<![Ss]ince )(?<![Aa]fter )(?<![Uu]ntil )(?<![Ff]rom )"
    r"\b(?:1[5-9]|20)[0-9]{2}[a-z]?\b|\bn\.d\."
)
_IMPRINT = re.compile(r"\b(?:Press|Journal|Proceedings|Publish\w++|pp\.|vol\.)|[0-9][-–][0-9]")
_ASIDE = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]")
_VERB = re.compile(r"\b(?:[Ww]e|is|are|was|were|has|have|had|that|[Tt]his|[Tt]hese)\b")
_LONGEST_GAP = 500  # Between two signs of an entry: a long title, and a long name of a journal.


@dataclass(frozen=True, slots=True)
class _Piece:
    """A sentence, or a part of an entry up to its next full stop."""

    end: int
    opens_line: bool
    opens_entry: bool
    is_wordy: bool
    has_year: bool
    has_imprint: bool

    @property
    def is_citation(self) -> bool:
        return self.opens_entry or (not self.is_wordy and (self.has_year or self.has_imprint))

    @property
    def is_prose(self) -> bool:
        return self.is_wordy and not self.opens_entry


def drop_marked_up_lists(text: str) -> Iterable[Edit]:
    """Cut what JATS, TEI or LaTeX marks as a reference list."""
    if "ref-list" in text or "listBibl" in text or "thebibliography" in text:
        return substitutions(_MARKED_UP, text, BREAK)
    return ()


def drop_headed_lists(text: str) -> Iterator[Edit]:
    """Cut each heading such as `References` with the entries under it, and nothing after them."""
    lowered = text.lower()
    if not any(map(lowered.__contains__, _SIGNS)):
        return
    headings = list(_HEADING.finditer(text))
    for index, heading in enumerate(headings):
        limit = headings[index + 1].start() if index + 1 < len(headings) else len(text)
        if next_part := _NEXT_PART.search(text, heading.end(), limit):
            limit = next_part.start()
        entries = _entries(_pieces(text, heading.end(), limit))
        own_line = text[heading.end() : heading.end() + 9].lstrip(" ")[:1] in ("\r", "\n")
        if heading[0].islower() and not own_line:
            continue
        years = sum(piece.has_year for piece in entries)
        authors = sum(piece.opens_entry for piece in entries)
        # The plainer the heading and the entries are, the fewer years it takes to be sure.
        if years >= 3 - own_line - bool(authors) or (own_line and authors >= 3):
            yield heading.start(), entries[-1].end, BREAK


def _pieces(text: str, start: int, limit: int) -> Iterator[_Piece]:
    while start < limit:
        found = _PIECE_END.search(text, start + 1, limit)
        end = limit if not found else found.start() if found[0] == "\n" else found.end()
        piece = text[start:end]
        start = end
        if piece.strip():
            words = _ASIDE.sub("", piece).split()
            lower_case = sum(word.islower() and word[0].isalpha() for word in words)
            verbs = len(_VERB.findall(piece))
            ends_aside = piece.count(")") > piece.count("(")  # As in prose: "(Fig. 2; Abel 2000)."
            yield _Piece(
                end,
                opens_line="\n" in piece[: len(piece) - len(piece.lstrip())],
                opens_entry=bool(_ENTRY.match(piece)),
                is_wordy=lower_case >= (2 if verbs else 3) and 2 * lower_case + verbs >= len(words),
                has_year=not ends_aside and bool(_YEAR.search(piece)),
                has_imprint=not ends_aside and bool(_IMPRINT.search(piece)),
            )


def _entries(pieces: Iterable[_Piece]) -> list[_Piece]:
    """The pieces from the first on that belong to a reference list; none if prose comes first."""
    entries: list[_Piece] = []
    doubtful: list[_Piece] = []  # Part of the list only if a citation follows soon.
    for piece in pieces:
        if piece.is_citation:
            entries += [*doubtful, piece]
            doubtful = []
            continue
        doubtful.append(piece)
        if piece.is_prose and not entries and not piece.has_year:
            break
        if _prose_has_begun(doubtful) or piece.end - (entries or doubtful)[-1].end > _LONGEST_GAP:
            break
    for piece in doubtful if entries else ():  # The last entry's title and publisher.
        if piece.opens_line or (piece.is_prose and not entries[-1].opens_entry):
            break
        entries.append(piece)
    return entries


def _prose_has_begun(doubtful: list[_Piece]) -> bool:
    """A title may be two sentences, but not three, nor two that open a line."""
    prose = [piece for piece in doubtful if piece.is_prose]
    return len(prose) > 2 or (len(prose) == 2 and prose[0].opens_line) or len(doubtful) > 20
