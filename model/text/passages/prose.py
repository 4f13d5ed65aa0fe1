"""The foreign passages of an abstract or a full text, found sentence by sentence."""

import re
from itertools import groupby, pairwise

from model.text.english import english_words
from model.text.language import identified_as_foreign, is_foreign
from model.text.passages.evidence import LanguageEvidence, Span, is_list_of_names, weigh

_SENTENCE_END = re.compile(
    r"""[.!?\n。।؟|/=\]](?:
        (?<=[\n。।؟])[ ]?
      | (?<=\.)(?<!\b[A-Z]\.)["')»]?\s  # Not an initial.
      | (?<=[!?])["')»]?\s(?![a-z])
      | (?<=[.!?])(?<=[^\W\dA-Z]{3}.)(?=[A-ZÀ-Ý][a-zà-ÿ'])  # A lost space.
      | (?<=[!?])(?<=[\u2e80-\ud7ff].)
      | (?<=[ /|][/|=])[ ](?=[A-ZÀ-Ý])           # A sign between two versions.
      | (?<=\.\])[ ]
    )""",
    re.VERBOSE,
)
_GIVEAWAY = re.compile(r" (?:the|and|that|with|this|from|which|of the) ")
_SAMPLE_LENGTH = 1000
_LEAST_ENCLOSED = 16  # Inside an English paragraph, less than this is likely the title of a work.


def foreign_spans(text: str) -> list[Span]:
    """Each run of sentences that is confidently not English; the whole text if none is English."""
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(text))]
    if ends[-1] < len(text):
        ends.append(len(text))
    spans = list(pairwise(ends))
    # Most English sentences show it at a glance, so that plain English is seldom weighed.
    unclear = [span for span in spans if not _GIVEAWAY.search(text, *span)]
    if len(unclear) < len(spans) and not any(_may_be_foreign(text[a:b]) for a, b in unclear):
        return []

    sentences = [(span, weigh(text[span[0] : span[1]])) for span in spans]
    if not any(evidence.is_english for _, evidence in sentences):
        foreign = (is_foreign(text) and not is_list_of_names(text)) or _confirmed(text, sentences)
        return [(0, len(text))] if foreign else []
    found = []
    for is_english, run in groupby(sentences, key=lambda pair: _leans_english(pair[1])):
        if not is_english and (span := _confirmed(text, list(run))):
            found.append(span)
    return found


def _may_be_foreign(sentence: str) -> bool:
    words = sentence.lower().split()
    if sentence.isascii() and 3 * sum(map(english_words().__contains__, words)) > 2 * len(words):
        return False
    return weigh(sentence).is_foreign


def _leans_english(evidence: LanguageEvidence) -> bool:
    return evidence.english > 1 and evidence.english >= evidence.foreign


def _confirmed(text: str, run: list[tuple[Span, LanguageEvidence]]) -> Span | None:
    """The span of a run of sentences, if some are foreign by their words and CLD3 agrees."""
    foreign = [(span, evidence) for span, evidence in run if evidence.is_foreign]
    if not foreign:
        return None
    start, end = run[0][0][0], run[-1][0][1]
    is_enclosed = start > 0 and end < len(text) and "\n" not in text[start - 1] + text[end - 1]
    if is_enclosed and sum(evidence.foreign for _, evidence in foreign) < _LEAST_ENCLOSED:
        return None
    sample = " ".join(text[slice(*span)] for span, _ in foreign[:20])[:_SAMPLE_LENGTH]
    other_script = any(evidence.other_script for _, evidence in foreign)
    if not other_script and not identified_as_foreign(sample, confidence=0.7):
        return None
    return start, end - text[end - 1].isspace()
