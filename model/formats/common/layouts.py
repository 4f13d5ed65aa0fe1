"""How a format, or the user, says where the fields of a record lie."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Generic, Self, TypeVar

Place = TypeVar("Place", covariant=True)


@dataclass(frozen=True)
class Layout(Generic[Place]):
    """For each field, the places to look in, best first.

    A place is a dotted path in JSON, an ElementPath in XML, a column in a table or a tag. Where
    a path cannot say what is wanted, JSON, XML and MARC take a function of the record instead.
    """

    id: tuple[Place, ...] = ()
    title: tuple[Place, ...] = ()
    subtitle: tuple[Place, ...] = ()  # Goes with the first of the places for titles.
    book_title: tuple[Place, ...] = ()  # Read only if the record has no title of its own.
    abstract: tuple[Place, ...] = ()
    description: tuple[Place, ...] = ()  # Places that hold abstracts and mere notes alike.
    notes: tuple[Place, ...] = ()  # Methods, contents and the like, for want of an abstract.
    text: tuple[Place, ...] = ()
    keyphrases: tuple[Place, ...] = ()  # Free keywords. One value may list several.
    headings: tuple[Place, ...] = ()  # Stand in for keywords. A comma belongs to its heading.
    subjects: tuple[Place, ...] = ()  # A thesaurus's URIs or labels, one in each value.

    def text_places(self) -> tuple[Place, ...]:
        """The places of all that is read for keyphrases."""
        return self.title + self.abstract + self.description + self.notes + self.text

    def overridden(self, places: dict[str, Any]) -> Self:
        """A copy with the places that the user named, by field, instead of the usual ones."""
        if not places:
            return self
        changes: dict[str, Any] = {field: (place,) for field, place in places.items()}
        if "title" in places:
            changes["subtitle"] = changes["book_title"] = ()
        if "abstract" in places:
            changes["description"] = changes["notes"] = ()
        return replace(self, **changes)


@dataclass(frozen=True, slots=True)
class FieldNames:
    """Columns, keys, elements or tags to read in place of the usual ones."""

    id: str | None = None
    title: str | None = None
    abstract: str | None = None
    text: str | None = None

    def given(self) -> dict[str, str]:
        return {field: name for field, name in asdict(self).items() if name}
