"""Records as bags of their distinct content words, which is all that the record tower reads."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from model.arrays import Floats, Ints, Ragged, group
from model.text.tokens import Tokens
from model.text.words import Kind


class BagFeature(IntEnum):
    """What is known of a word's place in a record. The body is everything after the title."""

    IN_TITLE = 0
    LOG_BODY_COUNT = 1
    LOG_BODY_POSITION = 2  # Of its first occurrence there; 0 if it has none.


class Bags(NamedTuple):
    """The distinct content words of several records, end to end, in order of first occurrence."""

    layout: Ragged  # A row for each record.
    stems: Ints  # [words]
    features: Floats  # [words, BagFeature]
    word_of_token: Ints  # [tokens of all the records]: -1 for stop words, integers and marks


def bags_of(windows: Sequence[Tokens]) -> Bags:
    """Groups the tokens of one or more records by stem."""
    tokens = Tokens(np.concatenate([window.table for window in windows]))
    records = Ragged(np.array([len(window) for window in windows], np.int64))
    title_lengths = np.bincount(records.rows[tokens.in_title], minlength=len(windows))

    content = np.flatnonzero(tokens.kinds <= int(Kind.LATIN))
    stems, owners = tokens.stems[content], records.rows[content]
    groups = group(stems, owners)
    order = groups.firsts.argsort()
    firsts = groups.firsts[order]
    word_of_group = np.empty_like(order)
    word_of_group[order] = np.arange(len(order))
    words = word_of_group[groups.of]  # [content tokens]

    in_body = ~tokens.in_title[content]
    body_counts = np.bincount(words[in_body], minlength=len(firsts))
    positions = records.columns[content] - title_lengths[owners]
    body_positions = np.where(body_counts > 0, len(tokens), 0)
    np.minimum.at(body_positions, words[in_body], positions[in_body])

    features = np.empty((len(firsts), len(BagFeature)), np.float32)
    features[:, BagFeature.IN_TITLE] = ~in_body[firsts]
    features[:, BagFeature.LOG_BODY_COUNT] = np.log1p(body_counts)
    features[:, BagFeature.LOG_BODY_POSITION] = np.log1p(body_positions)
    word_of_token = np.full(len(tokens), -1)
    word_of_token[content] = words
    return Bags(Ragged.of(owners[firsts], len(windows)), stems[firsts], features, word_of_token)
