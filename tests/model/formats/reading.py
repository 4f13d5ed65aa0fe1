"""The samples, which all hold the same two records, and a short way to read any bytes."""

import io
from dataclasses import dataclass, field
from pathlib import Path

from model.formats.common.layouts import FieldNames
from model.formats.common.rows import BadRowError, DeletedRecordError
from model.formats.reading import read_entries

SAMPLES = Path(__file__).parent / "samples"
SAMPLE_NAMES = sorted(path.name for path in SAMPLES.iterdir())
COLOURING = (
    "r1",
    "Graph colouring with neural networks",
    "We train graph neural networks for graph colouring, "
    "and compare them with Brélaz's heuristic on random graphs.",
)
WHEAT = (
    "r2",
    "Drought tolerance in spring wheat",
    "Deep roots improve drought tolerance in spring wheat; "
    'field trials show a "stay-green" effect on grain yield.',
)
BOTH = [COLOURING, WHEAT]
FRENCH = "Nous avons mesuré les racines du blé pendant trois années de sécheresse dans le sud."


@dataclass
class Outcome:
    records: list = field(default_factory=list)
    faults: dict = field(default_factory=dict)  # By line.
    deleted: list = field(default_factory=list)
    notices: list = field(default_factory=list)

    @property
    def fields(self):
        return [(record.id, record.title, record.abstract) for record in self.records]

    @property
    def ids(self):
        return [record.id for record in self.records]


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def damaged(content, rng):
    """The bytes with a few of them replaced by marks that mean something in some format."""
    start = rng.randrange(len(content))
    junk = bytes(rng.choices(b'<>/&"{}[],:\\\n\t\0\xff 1', k=rng.randrange(4)))
    return content[:start] + junk + content[start + 3 :]


def read(content, name="input", kind=None, encoding=None, **names):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    outcome = Outcome()
    notify = outcome.notices.append
    for entry in read_entries(stream, name, notify, kind, FieldNames(**names), encoding=encoding):
        try:
            outcome.records.append(entry.record())
        except DeletedRecordError as error:
            outcome.deleted.append(error.record_id)
        except BadRowError as error:
            outcome.faults[entry.row.line] = str(error)
    return outcome
