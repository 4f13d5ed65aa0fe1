"""The names of people, places and works, which their capitals mark out."""

import numpy as np

from model.arrays import values_at
from model.decoding.candidates import Evidence, Phrases
from model.inputs.source import Sources
from model.text.capitals import Capital, name_links
from model.text.phrases import runs_of
from model.text.tokens import Gap


class NameSource:
    """Proposes each run of capitalised words whole, so that it can stand in for its parts."""

    def __init__(self, sources: Sources) -> None:
        tokens, spans = sources.tokens, sources.spans
        after_break = (tokens.gaps == int(Gap.BREAK)) | (sources.layout.columns == 0)
        links = name_links(tokens.capitals, after_break)
        starts, lasts = spans.starts, spans.lasts
        links_before = links.cumsum()
        is_one_run = links_before[lasts] - links_before[starts] == spans.lengths - 1
        cuts = links[starts] | links[lasts + 1]
        whole = (tokens.capitals[starts] == int(Capital.NAME)) & is_one_run & ~cuts

        self._phrases = phrases = spans.phrases
        self._cut_shares = phrases.totals(cuts) / phrases.sizes
        self._whole_shares = phrases.totals(whole) / phrases.sizes
        names = np.flatnonzero(whole & (spans.lengths > 1))
        table = runs_of(tokens.stems, lasts[names], spans.lengths[names])
        self.proposed = Phrases.of(spans.layout.rows[names], table)

    def evidence(self, phrases: Phrases) -> Evidence:
        """The share of each phrase's occurrences that cut a name, and that are one."""
        rows = self._phrases.find(phrases.hashes, phrases.owners)
        return {
            "cuts_name": values_at(self._cut_shares, rows, 0),
            "is_name": values_at(self._whole_shares, rows, 0),
        }
