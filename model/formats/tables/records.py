"""A record from the cells of a table's row."""

from model.formats.common.choosing import FoundFields, RecordLabels, gather
from model.formats.common.columns import Header
from model.formats.common.labels import keywords_as_subjects, split_labels, split_subjects

_REPEAT = "||"  # DSpace puts it between the values of a repeated field.


def is_filler(cells: list[str], header: Header) -> bool:
    """Whether a row is blank, or is the header again where two files were joined."""
    bare = [cell.strip().strip('\ufeff\x1a"') for cell in cells]
    return not any(bare) or bare == header.names


def fields_of(cells: list[str], header: Header) -> FoundFields:
    layout = header.layout
    cells = [cell.strip() for cell in cells] + [""] * (len(header.names) - len(cells))

    def filled(columns: tuple[int, ...]) -> list[str]:
        return [cells[column] for column in columns if cells[column]]

    def values(column: int) -> list[str]:
        is_dspace = header.names[column].casefold().startswith("dc")
        return cells[column].split(_REPEAT) if is_dspace else [cells[column]]

    keywords = filled(layout.keyphrases)
    subjects = split_subjects(filled(layout.subjects)) or keywords_as_subjects(keywords)
    record_id = next(iter(filled(layout.id)), None)
    return gather(layout, values, record_id, RecordLabels(split_labels(keywords), subjects))
