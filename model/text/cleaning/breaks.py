"""Which line ends part the text, and which merely wrap a sentence."""

import re
from collections.abc import Iterable, Iterator

from model.text.cleaning.lines import collapse_spaces
from model.text.edits import BREAK, Edit, substitutions
from model.text.english import FUNCTION_WORDS

_LINE_END = re.compile(r"\r\n|\r|\n")
_LINE = re.compile(r"[^\r\n]++")
_LIST_ITEM = re.compile(
    r"[•◦▪■●‣·]|(?:[-*+–]|#{1,6}|\(?(?:[0-9]{1,2}|[a-h]|[ivx]{1,4})\)|[0-9]{1,2}\.) "
)
_NUMBERED_HEADING = re.compile(r"[0-9]{1,2}(?:\.[0-9]{1,2}){0,3}\.? +[A-Z]|(?i:chapter) \w")
_RULE = re.compile(r"[-=_*]{3,}+$")
_SENTENCE_END = re.compile(r"""(?:\w{3}|[^A-Za-z])[.!?]["')\]]?$|:$""")
_SENTENCE_WORD = re.compile(r"\b(?:We|is|are|was|were)\b")
_LONGEST_HEADING = 100
_WIDEST_WRAP = 200

_PARAGRAPH_SEPARATOR = re.compile("\u2029")
_LATEX_BLOCK = re.compile(
    r"\\(?:(?:par|item|newline)(?![A-Za-z])"
    r"|(?:chapter|(?:sub){0,2}section|paragraph|caption|footnote)\*?\{(?P<words>[^{}]*+)\})"
)


def mark_paragraph_separators(text: str) -> Iterable[Edit]:
    """Make a break of Unicode's own sign for a paragraph's end."""
    return substitutions(_PARAGRAPH_SEPARATOR, text, BREAK) if "\u2029" in text else ()


def mark_latex_blocks(text: str) -> Iterator[Edit]:
    """Set LaTeX's paragraphs, list items, headings and footnotes apart."""
    if "\\" not in text:
        return
    for block in _LATEX_BLOCK.finditer(text):
        if block["words"] is None:
            yield *block.span(), BREAK
        else:
            yield block.start(), block.start("words"), BREAK
            yield block.end("words"), block.end(), BREAK


def mark_line_breaks(text: str) -> Iterator[Edit]:
    """Make a break of each line end that closes a heading, a list item or a paragraph."""
    if "\n" not in text and "\r" not in text:
        return
    found = [line for line in _LINE.finditer(text) if not line[0].isspace()]
    lines = [line[0].strip() for line in found]
    opens_block = True
    for index in range(len(lines) - 1):
        start, end = found[index].end(), found[index + 1].start()
        width = max(map(len, lines[max(0, index - 2) : index + 4]))
        is_break = _has_blank_line(text[start:end])
        if not is_break and _ends_block(lines[index], lines[index + 1], width, opens_block):
            is_break = True
            yield start, end, BREAK
        opens_block = is_break or _ends_sentence(lines[index])


def _has_blank_line(spaces: str) -> bool:
    return len(_LINE_END.findall(spaces)) > 1


def _ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-6:]))


def _ends_block(line: str, following: str, width: int, opens_block: bool) -> bool:
    """Whether a line's end is the author's, in a text whose lines here are `width` long."""
    if line.lstrip("#").startswith(" ") or _RULE.match(line) or _RULE.match(following):
        return True
    last_word = line.rsplit(maxsplit=1)[-1]
    runs_on = line[-1] in ",-" or last_word in FUNCTION_WORDS or last_word == "The"
    is_short = len(line) < 0.6 * min(width, _WIDEST_WRAP)
    if _LIST_ITEM.match(following):
        return not runs_on or bool(_LIST_ITEM.match(line))
    if runs_on or following[0].islower():
        return False
    if _ends_sentence(line):
        return is_short or len(line) > _WIDEST_WRAP
    if _LIST_ITEM.match(line) or _NUMBERED_HEADING.match(line):
        return len(line) < 0.8 * width or _is_heading(line, following, is_short)
    return opens_block and following[0].isalnum() and _is_heading(line, following, is_short)


def _is_heading(line: str, following: str, is_short: bool) -> bool:
    if len(line) > _LONGEST_HEADING or line[0].islower() or line[-1] == ".":
        return False
    if _SENTENCE_WORD.search(line):
        return False
    if line.isupper() and not following.isupper():
        return True
    capitalised = all(not word.islower() or word in FUNCTION_WORDS for word in line.split())
    next_word_fits = len(line) + len(following.split(maxsplit=1)[0]) < len(following)
    return is_short or (capitalised and next_word_fits)


def collapse_to_breaks(text: str) -> Iterator[Edit]:
    """Leave one line feed for each break, and one space for any other white space."""
    for start, end, space in collapse_spaces(text):
        yield start, end, "\n" if space and _has_blank_line(text[start:end]) else space
