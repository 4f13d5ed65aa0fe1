"""Clean records, and a seeded way to dirty them that knows where each word went."""

import html
import re
import unicodedata
from dataclasses import dataclass

RECORDS = [
    {
        "title": "Wear levelling for flash memory file systems",
        "abstract": "We study wear levelling in flash memory. A log-structured file system spreads "
        "writes over all blocks, and garbage collection reclaims stale pages. Efficient wear "
        "levelling doubles the lifetime of flash memory.",
    },
    {
        "title": "Spectral methods 🌊 for the Schrödinger equation",
        "abstract": "We solve the nonlinear Schrödinger equation on the Poincaré disc 🌀 with a "
        "spectral method. The method conserves mass, and its error is below that of finite "
        "differences (p < 0.05). The spectral method needs no artificial diffusion.",
    },
    {
        "title": "Detecting SARS-CoV-2 in waste water",
        "abstract": "We detect SARS-CoV-2 in waste water by digital PCR. Viral load in waste water "
        "rises before hospital admissions do. This surveillance benefits public health.",
    },
]

_WORD = re.compile(r"[^\W_]+")
_WRAPPERS = [
    ("<i>", "</i>"),
    ("<jats:italic toggle='yes'>", "</jats:italic>"),
    ("&lt;b&gt;", "&lt;/b&gt;"),
    ("&amp;lt;em&amp;gt;", "&amp;lt;/em&amp;gt;"),
    ("<mml:math><mml:mi>", "</mml:mi></mml:math>"),
    ("\\emph{", "}"),
    ("{\\bf ", "}"),
    ("$\\mathrm{", "}$"),
]
_INSIDE_WORDS = ["\xad", "\u200b", "\u2060", "\x00", "&shy;", "<wbr/>", "\\-", "\U000e0001"]
_SPACES = ["  ", "\n", "\r\n   ", "\t", "\xa0", "&nbsp;", "&amp;nbsp;", "\u2009", " <!-- x --> "]
_HEADS = ["", "\ufeff", "ABSTRACT: ", "Abstract\n", "<jats:title>Abstract</jats:title><jats:p>"]
_BETWEEN_SENTENCES = [". ", ". METHODS: ", ".</p><p>", ". <b>Results:</b> ", ".\n\nConclusions\n"]
_TAILS = ["", "</jats:p>", " © 2021 Example Press Ltd. All rights reserved.", " Copyright 1999 X."]


@dataclass
class Dirty:
    raw: str
    places: dict  # A word's span in the clean text -> its span in `raw`.


def dirty(text, field, rng):
    is_abstract = field == "abstract"
    raw, places, done = rng.choice(_HEADS) if is_abstract else "", {}, 0
    for word in _WORD.finditer(text):
        before, after = rng.choice(_WRAPPERS) if rng.random() < 0.15 else ("", "")
        raw += _dirty_gap(text[done : word.start()], rng) + before
        spelling = _dirty_word(word[0], rng)
        places[word.span()] = (len(raw), len(raw) + len(spelling))
        raw += spelling + after
        done = word.end()
    return Dirty(raw + text[done:] + (rng.choice(_TAILS) if is_abstract else ""), places)


def _dirty_gap(gap, rng):
    if gap == ". ":
        return rng.choice(_BETWEEN_SENTENCES)
    if rng.random() < 0.7:
        return gap
    gap = rng.choice([gap, html.escape(gap), html.escape(html.escape(gap))])
    return gap.replace("-", rng.choice("\u2010\u2011")).replace(" ", rng.choice(_SPACES))


def _dirty_word(word, rng):
    if rng.random() < 0.6 and word.isascii():
        return word
    cut = rng.randrange(1, len(word)) if len(word) > 1 else 0
    spellings = [
        word.replace("fi", "\ufb01").replace("fl", "\ufb02"),
        word.replace("ö", '{\\"o}').replace("é", "\\'{e}"),
        unicodedata.normalize("NFD", word),
        "".join(f"&#{ord(letter)};" for letter in word),
    ]
    if cut:
        spellings.append(word[:cut] + rng.choice(_INSIDE_WORDS) + word[cut:])
    if word.islower() and 2 < cut < len(word) - 2:
        spellings.append(word[:cut] + rng.choice(["-\n", "-\r\n  ", "\xad\n"]) + word[cut:])
    return rng.choice(spellings)
