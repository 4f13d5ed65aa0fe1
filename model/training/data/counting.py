"""Counts a corpus's words and phrases into a vocabulary, or into more of an existing one."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from model.arrays import Ints
from model.inputs.features import RARITY_BUCKETS
from model.inputs.spans import end_to_end, find_spans, is_phrase
from model.text.tokens import LATEST, Tokeniser
from model.text.words import LONGEST_WORD, phrase_hash, word_of
from model.training.config import Config
from model.training.data.datasets import Dataset, Example
from model.vocabulary.casing import CapitalsCounter, in_usual_case
from model.vocabulary.lexicon import Lexicon
from model.vocabulary.vocabulary import RESERVED, Vocabulary

_COUNTED_TOGETHER = 64
_WHOLE = 1000  # What a record of weight 1 counts.


@dataclass
class _Counts:
    """What a corpus holds. Records count in thousandths, weighted as their files are."""

    records: int = 0
    words: Counter[str] = field(default_factory=Counter)  # The records that hold each.
    capitals: CapitalsCounter = field(default_factory=CapitalsCounter)
    labels: Counter[str] = field(default_factory=Counter)  # By spelling.

    def add(self, dataset: Dataset, weight: float) -> None:
        share = round(_WHOLE * weight)
        self.records += share * len(dataset.examples)
        tokens: Counter[str] = Counter()
        for example in dataset.examples:
            written = example.tokeniser.split(
                f"{example.title} {example.body} {example.joined_labels}"
            )
            tokens.update(set(map(str.lower, written)))
            self.capitals.add(example.body)
            for label in example.labels:
                self.labels[label] += share
        for token, count in tokens.items():
            self.words[word_of(token)] += share * count


def listed_phrases(examples: Sequence[Example]) -> tuple[Ints, Ints]:
    """The hashes of each example's distinct labels, and for each hash the place of its example."""
    hashes = [sorted({_hash_of(label, e.tokeniser) for label in e.labels}) for e in examples]
    return np.concatenate(hashes), np.arange(len(hashes)).repeat([*map(len, hashes)])


def build_vocabulary(
    datasets: Sequence[Dataset], config: Config, base: Vocabulary | None = None
) -> Vocabulary:
    """The words and phrases of a corpus. Those of `base` keep their ids, and new ones follow."""
    base = base or _empty(by_stem=not config.shared_vocabulary)
    datasets = [dataset for dataset in datasets if config.file_weights.get(dataset.name) != 0]
    counts = _Counts()
    for dataset in datasets:
        counts.add(dataset, config.file_weights.get(dataset.name, 1.0))
    known = set(base.inputs)
    frequent = _commonest(counts.words, _WHOLE * config.min_count)
    inputs = [w for w in frequent if w not in known and len(w) <= LONGEST_WORD][
        : config.input_words
    ]
    rarity = [math.log(counts.records / counts.words[word]) for word in inputs]
    if len(known) > len(RESERVED):  # Counts from a few new records would not compare with the old.
        rarity = [RARITY_BUCKETS] * len(inputs)
    usual = counts.capitals.usual(config.min_count, doubtful=set(inputs))
    capitalised = {w: c for w, c in usual.items() if word_of(w) not in known} | base.capitalised
    examples = [example for dataset in datasets for example in dataset.examples]
    lexicon = _lexicon(examples, counts.labels, capitalised, config, base)
    outputs = _new_outputs(counts.labels, config, base) if base.by_stem else inputs
    return Vocabulary(
        tokeniser=base.tokeniser,
        inputs=base.inputs + inputs,
        rarity=np.append(base.rarity, np.minimum(rarity, RARITY_BUCKETS - 2)).astype(np.uint8),
        outputs=base.outputs + outputs,
        by_stem=base.by_stem,
        subjects=np.array(_subjects(counts.labels, lexicon, config, base), np.int64),
        lexicon=lexicon,
        capitalised=capitalised,
        towers=base.towers,
    )


def _empty(*, by_stem: bool) -> Vocabulary:
    return Vocabulary(
        tokeniser=LATEST,
        inputs=[*RESERVED],
        rarity=np.full(len(RESERVED), RARITY_BUCKETS - 1, np.uint8),
        outputs=[*RESERVED],
        by_stem=by_stem,
        subjects=np.empty(0, np.int64),
        lexicon=Lexicon.empty(),
        capitalised={},
    )


def _hash_of(label: str, tokeniser: Tokeniser) -> int:
    return phrase_hash(tokeniser.phrase_stems(label))


def _new_outputs(labels: Counter[str], config: Config, base: Vocabulary) -> list[str]:
    """The commonest word of each of the stems that keyphrases use most."""
    split, stem_of = base.tokeniser.split, base.tokeniser.rules.stem_of
    tokens = _merged((token, n) for label, n in labels.items() for token in split(label))
    words = _merged(  # An acronym keeps its capitals where they tell it from a word.
        (token.lower() if stem_of(token.lower()) == stem_of(token) else token, count)
        for token, count in tokens.items()
    )
    stems = _merged((stem_of(word), count) for word, count in words.items())
    spelling = {stem_of(word): word for word in reversed(_commonest(words))}
    known = set(map(stem_of, base.outputs))
    new = [stem for stem in _commonest(stems, _WHOLE * config.min_count) if stem not in known]
    return [spelling[stem] for stem in new[: config.output_words]]


def _subjects(
    labels: Counter[str], lexicon: Lexicon, config: Config, base: Vocabulary
) -> list[int]:
    """The phrases of a fixed head: those of `base`, then the commonest new ones."""
    if not config.has_fixed_head:
        return []
    uses: Counter[int] = Counter()
    for label, count in labels.items():
        uses[_hash_of(label, base.tokeniser)] += count
    known = set(base.subjects.tolist())
    new = [phrase for phrase, _ in uses.most_common() if phrase not in known]
    spelt = lexicon.spellings_of(np.array(new, np.int64))
    new = [phrase for phrase, spelling in zip(new, spelt, strict=True) if spelling]
    return [*base.subjects.tolist(), *new[: config.subjects]]


def _lexicon(
    examples: Sequence[Example],
    labels: Counter[str],
    capitalised: dict[str, str],
    config: Config,
    vocabulary: Vocabulary,
) -> Lexicon:
    base, tokeniser = vocabulary.lexicon, vocabulary.tokeniser
    commonest = {_hash_of(label, tokeniser): label for label in reversed(_commonest(labels))}
    hashes = np.union1d(base.hashes, np.fromiter(commonest, np.int64))
    lexicon = Lexicon(hashes, base.counts_of(hashes), [])
    for start in range(0, len(examples), _COUNTED_TOGETHER):
        _count_uses(examples[start : start + _COUNTED_TOGETHER], lexicon, config.window_tokens)
    spellings = base.spellings_of(hashes)
    for row in (lexicon.counts[:, Lexicon.LISTED] >= config.min_count).nonzero()[0].tolist():
        label = commonest.get(hashes.item(row), "")
        is_common = labels[label] >= _WHOLE * config.min_count  # It replaces an older spelling.
        if (is_common or not spellings[row]) and is_phrase(label, tokeniser):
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
