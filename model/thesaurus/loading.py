"""Opens a thesaurus by its path, which is a published file or a folder from `hyans learn`."""

from pathlib import Path

from model.formats.common.rows import Notify
from model.thesaurus.concepts import Concept, concepts_to_json
from model.thesaurus.files.thesauri import read_concepts
from model.thesaurus.folder.format import LearnedFolder, fingerprint_of
from model.thesaurus.index import ModelParts, ThesaurusIndex
from model.thesaurus.ranking.ranker import shipped_rankers
from model.thesaurus.thesaurus import Thesaurus


def load_concepts(path: Path, notify: Notify, encoding: str | None = None) -> list[Concept]:
    if path.is_dir():
        return LearnedFolder.open(path).concepts()
    return read_concepts(path, notify, encoding)


def load_thesaurus(path: Path, model: ModelParts, notify: Notify) -> Thesaurus:
    if not path.is_dir():
        concepts = read_concepts(path, notify)
        fingerprint = fingerprint_of(concepts_to_json(concepts))
        index = ThesaurusIndex.of(concepts, model)
        return Thesaurus(index, model.towers, shipped_rankers(), {}, fingerprint)
    folder = LearnedFolder.open(path)
    if folder.manifest.index_key == model.index_key:
        folder.check()
        index = folder.index()
    else:
        remedy = f"`hyans learn {path} --out {path}` makes it load at once again"
        notify(f"{path}: was prepared for another model, so it is prepared anew; {remedy}")
        concepts = folder.concepts()
        index = ThesaurusIndex.of(concepts, model).with_records(folder.records(), concepts, model)
    fingerprint = folder.manifest.fingerprint
    return Thesaurus(index, model.towers, shipped_rankers(), folder.rankers(), fingerprint)
