"""Counts a corpus's words and phrases into a vocabulary, or into more of an existing one."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from model.arrays import Ints
from model.inputs.features import RARITY_BUCKETS
from model.inputs.spans import end_to_end, find_spans, is_phrase
from model.text.tokens import phrase_stems, split
from model.text.words import LONGEST_WORD, phrase_hash, stem_of, word_of
from model.training.config import Config
from model.training.data.datasets import Dataset, Example
from model.vocabulary.casing import CapitalsCounter, in_usual_case
from model.vocabulary.lexicon import Lexicon
from model.vocabulary.vocabulary import RESERVED, Vocabulary

_COUNTED_TOGETHER = 64


@dataclass
class _Counts:
    records: int = 0
    holding: Counter[str] = field(default_factory=Counter)  # Records, by token in lower case.
    capitals: CapitalsCounter = field(default_factory=CapitalsCounter)
    labels: Counter[str] = field(default_factory=Counter)  # By spelling; in thousandths, weighted.

    def add(self, example: Example, weight: float) -> None:
        self.records += 1
        self.holding.update(set(split(" ".join(example[:3]).lower())))
        self.capitals.add(example.body)
        for label in example.labels:
            self.labels[label] += round(1000 * weight)


def listed_phrases(examples: Sequence[Example]) -> tuple[Ints, Ints]:
    """The hashes of each example's distinct labels, and for each hash the place of its example."""
    hashes = [sorted({phrase_hash(phrase_stems(label)) for label in e.labels}) for e in examples]
    return np.concatenate(hashes), np.arange(len(hashes)).repeat([*map(len, hashes)])


def build_vocabulary(
    datasets: Sequence[Dataset], config: Config, base: Vocabulary | None = None
) -> Vocabulary:
    """With `base`, everything in it keeps its id and what is new follows."""
    base = base or _empty(by_stem=not config.shared_vocabulary)
    counts = _Counts()
    datasets = [dataset for dataset in datasets if config.file_weights.get(dataset.name) != 0]
    for dataset in datasets:
        for example in dataset.examples:
            counts.add(example, config.file_weights.get(dataset.name, 1.0))
    words = _merged((word_of(token), count) for token, count in counts.holding.items())
    known = set(base.inputs)
    frequent = [w for w in _commonest(words, config.min_count) if len(w) <= LONGEST_WORD]
    inputs = [word for word in frequent if word not in known][: config.input_words]
    rarity = [math.log(counts.records / words[word]) for word in inputs]
    if len(known) > len(RESERVED):  # Counts from a few new records would not compare with the old.
        rarity = [RARITY_BUCKETS] * len(inputs)
    capitalised = counts.capitals.usual(config.min_count)
    capitalised = {
        w: c for w, c in capitalised.items() if word_of(w) not in known
    } | base.capitalised
    examples = [example for dataset in datasets for example in dataset.examples]
    lexicon = _lexicon(examples, counts.labels, capitalised, config, base.lexicon)
    outputs = _new_outputs(counts.labels, config, base) if base.by_stem else inputs
    return Vocabulary(
        inputs=base.inputs + inputs,
        rarity=np.append(base.rarity, np.minimum(rarity, RARITY_BUCKETS - 2)).astype(np.uint8),
        outputs=base.outputs + outputs,
        by_stem=base.by_stem,
        subjects=np.array(_subjects(counts.labels, lexicon, config, base), np.int64),
        lexicon=lexicon,
        capitalised=capitalised,
    )


def _empty(*, by_stem: bool) -> Vocabulary:
    rarity = np.full(len(RESERVED), RARITY_BUCKETS - 1, np.uint8)
    no_subjects = np.empty(0, np.int64)
    return Vocabulary([*RESERVED], rarity, [*RESERVED], by_stem, no_subjects, Lexicon.empty(), {})


def _new_outputs(labels: Counter[str], config: Config, base: Vocabulary) -> list[str]:
    """The commonest word of each of the stems that keyphrases use most."""
    words = _merged((token.lower(), n) for label, n in labels.items() for token in split(label))
    stems = _merged((stem_of(word), count) for word, count in words.items())
    spelling = {stem_of(word): word for word in reversed(_commonest(words))}
    known = set(map(stem_of, base.outputs))
    new = [stem for stem in _commonest(stems, 1000 * config.min_count) if stem not in known]
    return [spelling[stem] for stem in new[: config.output_words]]


def _subjects(
    labels: Counter[str], lexicon: Lexicon, config: Config, base: Vocabulary
) -> list[int]:
    uses: Counter[int] = Counter()
    for label, count in labels.items():
        uses[phrase_hash(phrase_stems(label))] += count
    known = set(base.subjects.tolist())
    new = [phrase for phrase, _ in uses.most_common() if phrase not in known]
    spelt = lexicon.spellings_of(np.array(new, np.int64))
    new = [phrase for phrase, spelling in zip(new, spelt, strict=True) if spelling]
    return [*base.subjects.tolist(), *new[: config.subjects if config.subject_head else 0]]


def _lexicon(
    examples: Sequence[Example],
    labels: Counter[str],
    capitalised: dict[str, str],
    config: Config,
    base: Lexicon,
) -> Lexicon:
    commonest = {phrase_hash(phrase_stems(label)): label for label in reversed(_commonest(labels))}
    hashes = np.union1d(base.hashes, np.fromiter(commonest, np.int64))
    lexicon = Lexicon(hashes, base.counts_of(hashes), [])
    for start in range(0, len(examples), _COUNTED_TOGETHER):
        _count_uses(examples[start : start + _COUNTED_TOGETHER], lexicon, config.window_tokens)
    spellings = base.spellings_of(hashes)
    for row in (lexicon.counts[:, Lexicon.LISTED] >= config.min_count).nonzero()[0].tolist():
        label = commonest.get(hashes.item(row), "")
        # When fine-tuning, the new records' "communism" replaces "communication", of the same stem.
        if (not spellings[row] or labels[label] >= 1000 * config.min_count) and is_phrase(label):
            spellings[row] = in_usual_case(
                label, capitalised, shouted=label.isupper() and " " in label
            )
    return Lexicon(hashes, lexicon.counts, spellings)


def _count_uses(examples: Sequence[Example], lexicon: Lexicon, window_tokens: int) -> None:
    spans = find_spans(*end_to_end([example.tokens(window_tokens) for example in examples]))
    listed, owners = listed_phrases(examples)
    present = listed[spans.phrases.find(listed, owners) >= 0]
    uses = {Lexicon.LISTED: listed, Lexicon.LISTED_PRESENT: present, Lexicon.SEEN: spans.hashes}
    for column, hashes in uses.items():
        rows = lexicon.index.find(hashes)
        np.add.at(lexicon.counts[:, column], rows[rows >= 0], 1)


def _merged(counts: Iterable[tuple[str, int]]) -> Counter[str]:
    merged: Counter[str] = Counter()
    for key, count in counts:
        merged[key] += count
    return merged


def _commonest(counts: Counter[str], at_least: int = 0) -> list[str]:
    """Ties go alphabetically, because the order of counting differs between processes."""
    return sorted((k for k, n in counts.items() if n >= at_least), key=lambda k: (-counts[k], k))
