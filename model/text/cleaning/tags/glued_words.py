"""Words that only a tag parts: `of<i>Candida albicans</i>on`, unlike `<b>gar</b>bage`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from model.text.cleaning.tags import markup
from model.text.edits import Edit, substitutions, word_after, word_before
from model.text.english import FUNCTION_WORDS, is_listed, is_whole_word

_NAME = re.compile(r"<(/?)(?:[\w.-]++:)?([\w-]++)")
_INDENT = re.compile(r"(?<=>) *+\r?\n +(?=\S)|(?<!\s) *+\r?\n +(?=<)")

_FORMULAS = frozenset({"math", "inline-formula", "tex-math", "tex", "formula"})
_ITALICS = frozenset({"i", "em", "it", "ital", "italic", "italics", "emph", "emphasis", "hi"})
_SMALL_CAPITALS = frozenset({"sc", "scp", "small-caps"})
_NEVER_PART_WORDS = frozenset({"sub", "sup", "inf", "subscript", "superscript", "wbr"})


@dataclass(slots=True)
class _Joint:
    """A run of tags with no text between them."""

    start: int
    end: int
    replacement: str
    names: set[str]
    opens: bool
    closes: bool
    inside_formula: bool


def drop_indents(text: str) -> Iterator[Edit]:
    """Make a space of the line end and indent that a pretty-printer put beside a tag."""
    if "<" in text and "\n " in text:
        yield from substitutions(_INDENT, text, " ")


def drop_tags(text: str) -> Iterator[Edit]:
    """Remove tags, leaving a space where inline ones stood between two words."""
    if "<" not in text:
        return
    joints = _joints(text)
    for index, joint in enumerate(joints):
        replacement = joint.replacement
        if not (replacement or joint.inside_formula or joint.names & _NEVER_PART_WORDS):
            start = joints[index - 1].end if index else 0
            end = joints[index + 1].start if index + 1 < len(joints) else len(text)
            if _parts_words(text[start : joint.start], joint, text[joint.end : end]):
                replacement = " "
        yield joint.start, joint.end, replacement


def _joints(text: str) -> list[_Joint]:
    """The tags of a text, with those that touch taken together."""
    joints: list[_Joint] = []
    in_math = False
    for start, end, replacement in markup.drop_tags(text):
        slash, name = _NAME.findall(text, start, end)[0]
        if not joints or joints[-1].end < start:
            joints.append(_Joint(start, end, "", set(), False, False, in_math))
        joint = joints[-1]
        joint.end = end
        joint.replacement = max(joint.replacement, replacement, key=len)
        joint.names.add(name.lower())
        joint.closes |= bool(slash)
        joint.opens |= not slash
        if name.lower() == "math":
            in_math = not slash
            joint.inside_formula = False
    return joints


def _parts_words(before: str, joint: _Joint, after: str) -> bool:
    """Whether the texts on either side of a joint, each up to the next tag, need a space."""
    left, right = word_before(before, len(before)), word_after(after, 0)
    if joint.names & _FORMULAS:
        if joint.closes and not joint.opens:
            return _is_prose(right)
        return _is_prose(left) or left == "a" or (not left and _ends_clause(before))
    if before.endswith(("'s", "s'")) and joint.opens:  # Joyce's<i>Ulysses</i>
        return bool(right)
    if not left:
        return right[:1].isalpha() and _ends_clause(before)
    if not right:
        return after[:1] == "(" and joint.closes and len(left) > 4 and left.islower()

    marked = before if joint.closes else after
    inside, outside = (left, right) if joint.closes else (right, left)
    is_phrase = " " in marked.strip()
    changes_case = left[-1].islower() and right[0].isupper()
    if is_listed(left + right):
        if changes_case:
            return left.lower() in FUNCTION_WORDS or is_phrase
        return is_phrase and is_whole_word(outside) and (is_whole_word(inside) or len(inside) == 1)
    if is_phrase:
        return len(outside) > 1 or outside in "aA" or outside.isupper()
    after_is_prefix = len(after) == 1 and bool(joint.names & _SMALL_CAPITALS)  # Of d-glucose.
    outside_is_word = is_whole_word(outside) and (len(outside) > 1 or not joint.closes)
    if joint.names & _ITALICS:  # Italics mark whole words, while bold often marks initials.
        if outside_is_word and (outside[1:].islower() or len(outside) > 2 or len(inside) > 3):
            return True
        return len(inside) > 3 and (len(outside) > 3 or (changes_case and len(outside) > 2))
    if outside_is_word and (changes_case or (joint.opens and after_is_prefix)):
        return True
    return outside_is_word and len(inside) > 1 and (is_whole_word(inside) or inside.isupper())


def _is_prose(piece: str) -> bool:
    """Whether what touches a formula is a word, and not more of the formula as in `La…CuO…`."""
    if len(piece) > 3 and piece.isalpha():
        return piece[1:].islower() or is_listed(piece)
    if len(piece) == 1:
        return False
    return is_whole_word(piece) and (piece.islower() or (len(piece) == 3 and piece.istitle()))


def _ends_clause(text: str) -> bool:
    """Whether a text ends in punctuation that a space should follow."""
    if text in (",", ";", ":"):  # Between two elements.
        return True
    return text[-1:] in (",", ";", ":", ".", ")") and text[-2:-1].isalpha()
