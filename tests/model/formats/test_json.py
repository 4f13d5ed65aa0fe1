import json
from itertools import permutations

import pytest

from model.formats.common import cursor
from model.formats.json import values
from tests.model.formats.reading import BOTH, COLOURING, WHEAT, read, sample

GOOD = '{"id": 7, "title": "Wheat"}'


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ('{"id": 1, "title": "Cut', "not valid JSON"),
        ('{"id": 1, "authors": [', "not valid JSON"),
        ('"Wheat"', "not a string"),
        ('{"title": 5}', "title must be a string, not a number"),
        ('{"id": true, "title": "Wheat"}', "id must be a string or an integer"),
        ('{"title": "Wheat", "abstract_inverted_index": {"a": 1}}', "positions"),
        pytest.param('{"title": ' + "[" * 100_000, "nested too deeply", id="deep"),
    ],
)
@pytest.mark.parametrize("position", [0, 1])
def test_a_bad_line_fails_alone(line, why, position):
    lines = [GOOD, GOOD]
    lines.insert(position, line)
    outcome = read("\n".join(lines))
    assert outcome.ids == [7, 7]
    assert why in outcome.faults[position + 1]


def test_a_bad_item_of_a_list_fails_alone():
    outcome = read(f'[\n{GOOD},\n{{"title": Wheat, "x": ["]"]}},\n{GOOD},\n]')
    assert (outcome.ids, list(outcome.faults)) == ([7, 7], [3])


def test_a_list_that_is_cut_short_says_so():
    outcome = read(f'[\n{GOOD},\n{{"title": "Whe')
    assert outcome.ids == [7]
    assert "cut short" in outcome.faults[3]


def test_an_oversized_line_fails_alone(monkeypatch):
    monkeypatch.setattr(cursor, "MAX_ROW_CHARACTERS", 100_000)
    outcome = read(f'{GOOD}\n{{"text": "{"word " * 200_000}"}}\n{GOOD}')
    assert outcome.ids == [7, 7]
    assert "longer than" in outcome.faults[2]


def test_records_without_an_id_are_numbered_among_all_rows():
    outcome = read('{"title": "A"}\n\nbroken\n{"id": 0, "title": "B"}\n{"title": "C"}', "a.jsonl")
    assert outcome.ids == ["a.jsonl:0", 0, "a.jsonl:3"]


def test_fields_are_raw_and_extra_ones_ignored():
    extra = {"DOI": "x", "description": "Not read " * 9, "data": [{"title": "B"}], "keywords": 5}
    for indent in (None, 2):
        text = json.dumps(extra | {"id": 1, "title": " <i>A</i> "}, indent=indent)
        assert read(text).fields == [(1, " <i>A</i> ", None)]


def test_what_data_frames_write_is_understood():
    outcome = read('{"id": 3.0, "Article Title": "Wheat \\ud83c", "Abstract": NaN}')
    assert outcome.fields == [(3, "Wheat \ufffd", None)]


def test_pages_of_an_api_may_be_lines():
    page = json.dumps(json.loads(sample("crossref.json")))
    assert read(f"{page}\n{page}\n").fields == BOTH * 2


@pytest.mark.parametrize("indent", [None, 2])
def test_a_page_without_results_has_no_records(indent):
    outcome = read(json.dumps({"status": "ok", "message": {"items": []}}, indent=indent))
    assert (outcome.records, outcome.faults) == ([], {})


def test_the_english_title_comes_with_its_own_subtitle():
    work = {
        "DOI": "10.0/x",
        "title": ["Die Wurzeln des Weizens bei Trockenheit", "Wheat roots in drought"],
        "subtitle": ["Ergebnisse einer Untersuchung", "results of a trial"],
    }
    outcome = read(json.dumps({"message": work}, indent=1))
    assert outcome.fields == [("10.0/x", "Wheat roots in drought: results of a trial", None)]


def test_named_fields_may_be_nested():
    line = '{"key": 1, "title": "No", "meta": {"names": [{"en": "Wheat"}], "blurb": "Roots"}}'
    outcome = read(line, id="key", title="meta.names.en", abstract="meta.blurb")
    assert (outcome.fields, outcome.notices) == ([(1, "Wheat", "Roots")], [])


def test_a_misspelt_field_name_is_pointed_out():
    assert "'blurp', which --abstract-field" in read(GOOD, abstract="blurp").notices[0]


def test_unknown_fields_are_listed_with_the_remedy():
    (notice,) = read('{"name": "Wheat", "blurb": "Roots"}').notices
    assert "name, blurb" in notice
    assert "--title-field" in notice


@pytest.mark.parametrize(
    "record",
    [
        {"abstract_inverted_index": {"c": ["10"], "b": [9], "a": ["2"]}},
        {"metadata": {"description": "a b c" + " d" * 9}},
        {"title": None, "Abstract Note": "a b c"},
    ],
)
def test_an_abstract_is_found_without_a_title(record):
    assert read(json.dumps(record)).records[0].abstract.startswith("a b c")


@pytest.mark.parametrize("name", ["input", "input.jsonl"])
def test_lines_cut_out_of_a_list_may_keep_their_commas(name):
    outcome = read('{"id": 1, "title": "A"},\n{"id": 2, "title": "B"},\n', name)
    assert (outcome.ids, outcome.faults) == ([1, 2], {})


def test_an_inverted_index_may_be_json_in_a_string():
    indexes = ['{"roots": [1], "Deep": [0]}', "", "Deep roots"]
    outcome = read("\n".join(json.dumps({"abstract_inverted_index": i}) for i in indexes))
    assert [record.abstract for record in outcome.records] == ["Deep roots", None]
    assert list(outcome.faults) == [3]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "extra",
    [
        {"documents": []},
        {"results": ["good"]},
        {"data": {"rows": 2}},
        {"documents": [{"title": "Appendix", "text": "Tables"}]},
    ],
)
def test_a_record_may_have_the_key_of_an_envelope_in_any_order(extra, indent):
    for members in permutations([("Title", "Wheat"), ("Abstract", "Roots"), *extra.items()]):
        text = json.dumps(dict(members), indent=indent)
        for content in (text, f"[{text}]"):
            assert read(content).fields == [("input:0", "Wheat", "Roots")]


def test_a_record_with_named_fields_is_no_envelope():
    assert read('{"items": [], "name": "Wheat"}', title="name").records[0].title == "Wheat"


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("own", [{"id": "request-1"}, {"title": "Hits"}, {"summary": {"hits": 2}}])
def test_an_envelope_may_have_an_id_or_a_title(own, indent):
    records = {"results": json.loads(sample("csl.json"))}
    for page in (own | records, records | own):
        assert read(json.dumps(page, indent=indent)).fields == BOTH


def test_attachments_beside_a_mere_title_are_pointed_out():
    outcome = read('{"title": "Hits", "items": [{"title": "Wheat"}, {"title": "Rye"}]}')
    assert [record.title for record in outcome.records] == ["Hits"]
    assert "under 'items'" in outcome.notices[0]


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(cursor, "MAX_ROW_CHARACTERS", 100_000)
    monkeypatch.setattr(values, "MAX_ROW_CHARACTERS", 100_000)
    monkeypatch.setattr(values, "WHOLE_CHARACTERS", 5000)


WORKS = [{"DOI": f"10.1/{n}", "title": ["Wheat " * 200]} for n in range(700)]
PAGE = {"message": {"items": WORKS}}


@pytest.mark.parametrize(
    "dump",
    [PAGE, [PAGE], [WORKS], {work["DOI"]: {"title": work["title"]} for work in WORKS}],
    ids=["page", "page in a list", "list in a list", "keyed by id"],
)
@pytest.mark.parametrize("before", ["", f"{GOOD}\n"])
def test_a_dump_of_any_shape_may_be_longer_than_a_record(small_limits, dump, before):
    outcome = read(f"{before}{json.dumps(dump)}\n{GOOD}\n")
    assert [n for n in outcome.ids if n != 7] == [work["DOI"] for work in WORKS]
    assert (outcome.ids[-1], outcome.faults) == (7, {})


def test_an_object_of_many_members_is_held_to_the_limit_of_a_record(small_limits):
    members = {f"key {n}": "value " * 200 for n in range(700)}
    outcome = read(json.dumps([members, {"id": 7, "title": "Wheat"}]))
    assert outcome.ids == [7]
    assert "longer than" in outcome.faults[1]


def test_a_failed_look_up_among_records_keyed_by_id_is_reported():
    outcome = read('{"10.1/a": null, "10.1/b": {"title": "Wheat"}, "total": 2}')
    assert (outcome.ids, list(outcome.faults)) == (["10.1/b"], [1])


@pytest.mark.parametrize(
    ("kind", "abstract"), [("technical-info", WHEAT[2]), ("abstract", COLOURING[2] * 2)]
)
def test_the_type_of_a_description_decides_before_its_length(kind, abstract):
    other = {"description": COLOURING[2] * 2, "type": {"id": kind}}
    metadata = {"title": "A", "description": WHEAT[2], "additional_descriptions": [other]}
    assert read(json.dumps({"metadata": metadata})).records[0].abstract == abstract


@pytest.mark.parametrize(
    "subjects",
    [
        ["http://a/1", "Wheat, Spring--Peru"],
        [{"uri": "http://a/1", "label": "Rye"}, {"label": "Wheat, Spring--Peru"}],
        "http://a/1; Wheat, Spring--Peru",
    ],
)
def test_subjects_are_uris_or_whole_labels(subjects):
    (record,) = read(json.dumps({"text": "A", "subjects": subjects})).records
    assert (record.subjects, record.keyphrases) == (("http://a/1", "Wheat, Spring--Peru"), ())


def test_a_long_table_in_a_record_is_not_taken_for_records(monkeypatch):
    monkeypatch.setattr(values, "WHOLE_CHARACTERS", 5000)
    record = {"data": [{"day": n} for n in range(20_000)], "id": 1, "title": "Wheat"}
    assert read(json.dumps(record, indent=1)).fields == [(1, "Wheat", None)]


def test_a_page_gives_only_the_lists_that_hold_records():
    page = {"summary": "2 hits", "data": {"query": "wheat"}, "results": WORKS[:2]}
    assert read(json.dumps(page)).ids == ["10.1/0", "10.1/1"]
