"""The subjects of results, from the thesauri that an engine has loaded."""

from collections.abc import Collection, Mapping

from model.errors import HyansError
from model.text.tokens import Stems
from model.thesaurus.document import Document
from model.thesaurus.thesaurus import Ranking, Suggestion
from service.engine.jobs import Job
from service.engine.presenter import MOST_SPANS
from service.engine.results import Subject


class UnknownThesaurusError(HyansError):
    """A caller asks for a thesaurus that is not loaded."""

    def __init__(self, name: str, known: Collection[str]) -> None:
        loaded = f"the loaded ones are {', '.join(known)}" if known else "none is loaded"
        super().__init__(f"no thesaurus is named {name!r}; {loaded}")


def document_of(job: Job, phrase_scores: Mapping[Stems, float]) -> Document:
    """Holds no more of a long text than the model read."""
    texts = {name: cleaned.text for name, cleaned in job.fields.items()}
    return Document(texts, job.all_tokens[: job.tokens], phrase_scores)


def subjects_of(job: Job, ranking: Ranking) -> list[Subject]:
    suggestions = ranking.best(job.options.max_subjects, job.options.min_score)
    return [_subject(job, suggestion) for suggestion in suggestions]


def _subject(job: Job, suggestion: Suggestion) -> Subject:
    (uri, label, notation), score, mentions = suggestion
    spans = [job.span(job.all_tokens, first, length) for first, length in mentions[:MOST_SPANS]]
    return Subject(uri=uri, label=label, notation=notation, score=score, spans=spans)
