import csv
import io

import pytest

from model.formats.common.rows import UnreadableFileError
from tests.model.formats.reading import BOTH, read


def table(header=("id", "title", "abstract"), above="", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *BOTH])
    return above + text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        table(delimiter=";"),
        table(delimiter="\t"),
        table().replace("id,title,abstract", "id, title, abstract"),
        table(delimiter="|", quoting=csv.QUOTE_ALL),
        table(("ID ", "TITLE ", "Abstract ")),
        table(("Record ID", "Article Title", "Abstract Note")),
        table(("dc.identifier", "dc:title", "dcterms.abstract")),
        table(("id", "title", "description")),
        table(("Id", "Dc.Title[En Us]", "Dc.Description.Abstract[En Us]")),
        table(above="sep=;\n", delimiter=";"),
        table(above="Holdings report,,\n,,\n"),
        table(above="Title,Holdings\n# Exported: 1 May\n"),
        table().replace("r2,", " r2 , ").replace("wheat,", "wheat ,"),
        table().replace('",', '" ,').replace('"\r', '" \r'),
        table(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
        table() + ",,\n,,\n",
        table().replace("\r\n", ",\r\n"),
    ],
)
def test_tables_as_people_save_them(text):
    outcome = read(text)
    assert (outcome.fields, outcome.faults) == (BOTH, {})


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("2,Wheat, barley,Roots", "4 cells under a header of 3"),
        ('2,"Wheat,Roots', "quote"),
        ("Total", "only 1 of"),
    ],
)
def test_a_bad_row_fails_alone_with_its_line(row, why):
    outcome = read(f'id,title,abstract\n1,A,"two\nlines"\n{row}\n3,C,c\n4,"D",d\n5,e,e,e')
    assert outcome.ids == ["1", "3", "4"]
    assert list(outcome.faults) == [4, 7]
    assert why in outcome.faults[4]


def test_a_quote_that_is_never_closed_loses_no_later_row():
    outcome = read('id,title\n1,"A\n2,B,b\n3,C')
    assert (outcome.ids, list(outcome.faults)) == (["3"], [2, 3])


def test_a_quote_that_closes_in_a_later_row_loses_none_between():
    outcome = read('id,title,abstract\n1,A,"a\n2,B,b\n3,Disks of 5",c\n')
    assert (outcome.ids, list(outcome.faults)) == (["2", "3"], [2])


def test_quotes_left_open_on_every_line_take_linear_work(monkeypatch):
    fed, reader = [], csv.reader

    def counting_reader(lines, **dialect):
        return reader((fed.append(line) or line for line in lines), **dialect)

    monkeypatch.setattr(csv, "reader", counting_reader)
    assert len(read("id,title,abstract\n" + '1,5","b\n' * 1000, kind="csv").records) == 1000
    assert len(fed) < 5000


def test_unquoted_exports_keep_their_quotation_marks():
    outcome = read('id\ttitle\n1\t"Smart" farms\n2\t"Open data\n3\tWheat\n')
    assert [record.title for record in outcome.records] == ['"Smart" farms', '"Open data', "Wheat"]


def test_a_cell_may_hold_a_full_text():
    assert len(read(f'id,text\n1,"{"word," * 100_000}"\n').records[0].text) == 500_000


def test_a_list_of_titles_may_have_commas():
    assert read("Title\nWheat, barley\n", "titles.csv").records[0].title == "Wheat, barley"


def test_unknown_columns_are_listed_with_the_remedy():
    with pytest.raises(UnreadableFileError, match=r"'nr', 'name', 'blurb'.*--title-field"):
        read(table(("nr", "name", "blurb"), delimiter=";"))


def test_columns_can_be_named():
    assert (
        read(table(("Nr", "Name", "Text")), id="nr", title="name", abstract="text").fields == BOTH
    )


def test_a_misspelt_column_is_refused():
    with pytest.raises(UnreadableFileError, match="--abstract-field 'blurp'"):
        read(table(), abstract="blurp")


@pytest.mark.parametrize("separator", ",;\t")
def test_a_quote_for_inches_does_not_close_one_left_open(separator):
    text = 'id,title,abstract\n1,A,"a\n2,B,b\n3,C,Disks of 5"\n4,D,d\n'.replace(",", separator)
    outcome = read(text)
    assert outcome.ids[-3:] == ["2", "3", "4"]
    assert len(outcome.ids) + len(outcome.faults) == 4


@pytest.mark.parametrize(
    "cell",
    [
        "Wheat, rye, oats\nand barley, too, were sown",
        "Aims:\n\n\tone\n\ttwo",
        "1,000\n2,000,000",
        "Aim\nWe made 1,3-diene",
    ],
)
@pytest.mark.parametrize("separator", ",\t")
def test_a_cell_of_several_lines_is_not_taken_for_rows(cell, separator):
    outcome = read(f'id{separator}text\n1{separator}"{cell}"\n')
    assert ([record.text for record in outcome.records], outcome.faults) == ([cell], {})


@pytest.mark.parametrize(("header_end", "row_end"), [("", "\t"), ("\t", ""), ("\tnote", "")])
def test_an_unquoted_row_may_have_more_or_fewer_empty_cells(header_end, row_end):
    outcome = read(f'UT\tTI\tAB{header_end}\n1\t"Green" roofs\tRoofs.{row_end}\n')
    assert outcome.fields == [("1", '"Green" roofs', "Roofs.")]


def test_subjects_come_from_all_their_columns_unsplit():
    text = 'dc.title,dc.subject[en],dc.subject.lcsh\nA,"Wheat, Spring",Rye--Peru||Oats\n'
    assert read(text).records[0].subjects == ("Wheat, Spring", "Rye--Peru", "Oats")


def test_quotes_in_two_cells_of_an_unquoted_export_are_no_pair():
    outcome = read('TI\tAB\tUT\n"Floppy disks\tDisks of 5"\t1\n')
    assert outcome.fields == [("1", '"Floppy disks', 'Disks of 5"')]


@pytest.mark.parametrize("name", ["in.csv", "in.txt"])
def test_a_column_name_may_hold_a_line_break(name):
    outcome = read('id,"Year of\npublication","Article\nTitle"\r\n1,2020,Wheat\r\n2\r\n', name)
    assert (outcome.fields, list(outcome.faults)) == ([("1", "Wheat", None)], [5])
