"""Subjects on the page, from a real server with two small thesauri."""

import pytest
from playwright.sync_api import expect

from tests.servers import hyans_server
from tests.service.page.actions import ABSTRACT, PHONE, TITLE, answer_to, ask, covered, field, shown

STORAGE = """\
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .

<https://example.org/storage/1> a skos:Concept ;
    skos:prefLabel "Solid-state storage"@en ; skos:altLabel "Flash memory"@en ;
    skos:notation "004.56" .
<javascript:document.title=1> a skos:Concept ;
    skos:prefLabel "<b>Endurance</b>"@en ; skos:altLabel "Wear levelling"@en .
<urn:example:storage:3> a skos:Concept ; skos:prefLabel "Lifetime"@en .
<http://example.org/storage/4> a skos:Concept ; skos:prefLabel "Computer storage devices"@en .
"""
BIRDS = "<https://example.org/birds/1>\tSeabirds\n<https://example.org/birds/2>\tOwls\n"


@pytest.fixture(scope="module")
def thesaurus_server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("thesauri")
    storage, birds = folder / "storage.ttl", folder / "birds.tsv"
    storage.write_text(STORAGE)
    birds.write_text(BIRDS)
    flags = ["--thesaurus", f"storage={storage}", "--thesaurus", f"wildlife={birds}"]
    with hyans_server(*flags) as server:
        yield server


@pytest.fixture
def subjects_page(visit, thesaurus_server):
    page = visit(thesaurus_server.url)
    expect(field(page, "Thesaurus")).to_have_value("storage")
    return page


def ask_for_all_subjects(page):
    page.get_by_label("Include less likely phrases").check()
    return ask(page)["subjects"]


def test_a_server_without_thesauri_offers_none(page):
    expect(page.locator("#about")).to_contain_text("hyans")
    expect(field(page, "Thesaurus")).to_be_hidden()
    ask(page)
    expect(page.get_by_role("heading", name="Subjects")).to_be_hidden()


def test_subjects_are_listed_with_their_labels_and_scores(subjects_page):
    subjects = ask_for_all_subjects(subjects_page)
    assert {"Solid-state storage", "<b>Endurance</b>"} <= {subject["label"] for subject in subjects}
    for subject, item in zip(subjects, subjects_page.locator(".subject").all(), strict=True):
        expect(item).to_contain_text(subject["label"])
        assert abs(float(item.locator(".score").inner_text()) - subject["score"]) < 0.006
    expect(subjects_page.locator("#subjects")).to_contain_text("Solid-state storage 004.56")
    assert '"thesaurus":"storage"' in shown(subjects_page, "#curl")


def test_only_web_addresses_become_links(subjects_page):
    uris = [subject["uri"] for subject in ask_for_all_subjects(subjects_page)]
    assert {"https", "javascript", "urn"} <= {uri.split(":")[0] for uri in uris}
    links = [link.get_attribute("href") for link in subjects_page.locator("#result a").all()]
    assert links == [uri for uri in uris if uri.startswith("http")]

    subjects_page.get_by_role("button", name="Endurance").click()
    expect(subjects_page.locator("#reason")).to_contain_text("javascript:document.title=1")
    expect(subjects_page.locator("#reason").locator("a, b")).to_have_count(0)


def test_a_subject_shows_its_places_in_the_text(subjects_page):
    subjects = ask_for_all_subjects(subjects_page)
    spans = [span for subject in subjects for span in subject["spans"]]
    places = covered(TITLE, "title", spans) + covered(ABSTRACT, "abstract", spans)
    assert shown(subjects_page, "mark.of-subject") == places

    subjects_page.get_by_role("button", name="Solid-state storage").click()
    assert shown(subjects_page, "mark.chosen") == "flash memory" * 3
    expect(subjects_page.locator("#reason")).to_contain_text("named in the text as “flash memory”.")


def test_choosing_another_thesaurus_or_none_asks_again(subjects_page):
    choice = field(subjects_page, "Thesaurus")
    offered = ["storage (4 subjects)", "wildlife (2 subjects)", "None: keyphrases only"]
    expect(choice.locator("option")).to_have_text(offered)
    ask(subjects_page)

    assert answer_to(subjects_page, lambda: choice.select_option("wildlife"))["subjects"] == []
    expect(subjects_page.get_by_role("heading", name="Subjects")).to_contain_text("wildlife")
    expect(subjects_page.get_by_text("Nothing in this thesaurus fits")).to_be_visible()

    assert "subjects" not in answer_to(subjects_page, lambda: choice.select_option(""))
    expect(subjects_page.get_by_role("heading", name="Subjects")).to_be_hidden()


def test_a_thesaurus_that_the_server_has_dropped_is_no_longer_offered(subjects_page):
    choice = field(subjects_page, "Thesaurus")
    choice.evaluate("(select) => select.add(new Option('dropped', 'dropped', true, true))")
    ask(subjects_page)
    expect(subjects_page.get_by_role("alert")).to_contain_text("no longer has that thesaurus")
    expect(choice).to_have_value("storage")


def test_on_a_phone_subjects_fit_the_screen(visit, thesaurus_server):
    page = visit(thesaurus_server.url, **PHONE)
    expect(field(page, "Thesaurus")).to_be_visible()
    ask_for_all_subjects(page)
    page.get_by_role("button", name="Solid-state storage").tap()
    expect(page.locator("#explanation")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert page.locator(".subject-link").first.bounding_box()["width"] >= 44
