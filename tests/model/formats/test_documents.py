"""PDFs and workbooks, which are read whole."""

import io
import zipfile

import pytest

from model.formats.common.rows import UnreadableFileError
from model.formats.documents import pdf as pdf_reader
from model.formats.tables import workbook as workbook_reader
from tests.model.formats.binary_samples import pdf, workbook
from tests.model.formats.reading import BOTH, WHEAT, read

HEADER = ("id", "title", "abstract")
PAGES = (WHEAT[1], WHEAT[2])


@pytest.mark.parametrize("password", [None, ""])
def test_a_pdf_is_one_record_with_its_keywords(password):
    content = pdf(*PAGES, password=password, Title=WHEAT[1], Keywords="wheat, roots")
    (record,) = read(content, "paper").records
    assert (record.id, record.title, record.text) == ("paper:0", WHEAT[1], "\n".join(PAGES))
    assert record.keyphrases == ("wheat", "roots")


def test_a_title_that_the_pages_do_not_show_is_left_out():
    assert read(pdf(*PAGES, Title="Microsoft Word - final.doc")).records[0].title is None


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (pdf("", "Page 2"), "no text layer"),
        (pdf(*["Downloaded from the library on 1 May"] * 3), "no text layer"),
        (pdf(*PAGES, password="secret"), "password"),
        (pdf(*PAGES)[:300], "damaged"),
    ],
    ids=["scan", "stamped scan", "locked", "cut"],
)
def test_a_pdf_that_cannot_be_read_says_why(content, why):
    assert why in read(content).faults[1]


def test_a_pdf_past_a_limit_is_refused(monkeypatch):
    monkeypatch.setattr(pdf_reader, "MAX_CONTENT_BYTES", 100)
    assert "unpack to over" in read(pdf(*PAGES)).faults[1]
    monkeypatch.setattr(pdf_reader, "MAX_FILE_BYTES", 100)
    with pytest.raises(UnreadableFileError, match="the limit for pdf files"):
        read(pdf(*PAGES))


def test_every_visible_sheet_with_text_is_read():
    content = workbook(
        notes=[("Exported", "1 May")],
        first=[("Holdings",), (), (None, *HEADER), (None, *BOTH[0]), ()],
        hidden=[HEADER, ("old", "Old", "Old")],
        empty=[],
        second=[HEADER, BOTH[1]],
    )
    outcome = read(content)
    assert (outcome.fields, outcome.faults) == (BOTH, {})
    assert ["'notes' was not read" in notice for notice in outcome.notices] == [True]


def test_numbers_in_cells_are_text():
    content = workbook(sheet=[HEADER, (7.0, 1984, "One_x000D_\ntwo")])
    assert read(content).fields == [("7", "1984", "One\r\ntwo")]


def test_a_workbook_without_known_columns_lists_them():
    content = workbook(sheet=[("nr", "name"), (1, "Wheat")])
    with pytest.raises(UnreadableFileError, match=r"'nr', 'name'.*--title-field"):
        read(content)
    assert read(content, title="name").records[0].title == "Wheat"


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(workbook_reader, "MAX_UNPACKED_BYTES", 50_000)
    with pytest.raises(UnreadableFileError, match="unpacks to over"):
        read(workbook(sheet=[HEADER, *[(n, f"{n}" * 30_000) for n in range(3)]]))


def test_other_archives_are_refused_by_name():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        opened.writestr("word/document.xml", "<document/>")
    with pytest.raises(UnreadableFileError, match="no Excel workbook"):
        read(archive.getvalue())
    with pytest.raises(UnreadableFileError, match="cut short"):
        read(workbook(sheet=[HEADER])[:-100])
