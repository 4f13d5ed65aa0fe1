"""Warnings and problems, in the page's own words."""

from typing import get_args

from playwright.sync_api import expect

from service.api.problems import PROBLEM_TYPES
from service.engine.results import WarningCode
from tests.service.page.actions import ABSTRACT, KEY, TITLE, ask, field, fill, press, shown

GERMAN_TITLE = "Die Geschichte der Bibliotheken"
GERMAN_ABSTRACT = (
    "Die Arbeit untersucht die Geschichte der öffentlichen Bibliotheken und ihre Bedeutung für "
    "die Bildung im neunzehnten Jahrhundert."
)


def find(page):
    page.get_by_role("button", name="Find keyphrases").click()


def test_every_code_of_the_service_has_a_wording(page):
    codes_of = "async (table) => Object.keys((await import('./static/messages.js'))[table])"
    assert set(get_args(WarningCode)) <= set(page.evaluate(codes_of, "WARNINGS"))
    assert set(PROBLEM_TYPES) <= set(page.evaluate(codes_of, "PROBLEMS"))


def test_a_lone_title_is_told_to_add_an_abstract(page):
    ask(page, TITLE, "")
    expect(page.locator("#warnings")).to_contain_text("Add an abstract")


def test_text_read_as_english_anyway_keeps_a_warning(page):
    warnings = page.locator("#warnings")
    assert ask(page, GERMAN_TITLE, GERMAN_ABSTRACT)["status"] == "skipped"
    expect(warnings).to_contain_text("If the record has an English title or abstract, paste that")
    expect(warnings).not_to_contain_text("check_language")

    assert press(page, "Read it as English anyway")["status"] == "ok"
    expect(warnings).to_contain_text("read as English at your request")
    assert '"check_language":false' in shown(page, "#curl")
    press(page, "Find keyphrases")
    expect(warnings).to_contain_text("read as English at your request")

    assert press(page, "Read only the English")["status"] == "skipped"


def test_the_next_text_has_its_language_checked_again(page):
    ask(page, GERMAN_TITLE, "")
    press(page, "Read it as English anyway")
    assert ask(page, "", GERMAN_ABSTRACT)["status"] == "skipped"


def test_a_foreign_abstract_is_said_to_be_left_out_not_missing(page):
    assert ask(page, TITLE, GERMAN_ABSTRACT)["status"] == "ok"
    warnings = page.locator("#warnings")
    expect(warnings).to_contain_text("Part of this text does not look like English")
    expect(warnings).not_to_contain_text("Add an abstract")


def test_the_place_where_reading_stopped_is_marked(strict_page):
    abstract = f"{ABSTRACT} " * 100
    (warning,) = ask(strict_page, TITLE, abstract)["warnings"]
    offset = warning["stopped_at"]["offset"]
    expect(strict_page.locator("#warnings")).to_contain_text("paste that part on its own")
    expect(strict_page.locator("#warnings")).not_to_contain_text("window")
    marked = f"{abstract[:offset]}Reading stopped here{abstract[offset:]}"
    assert shown(strict_page, "#marked-abstract") == marked
    assert shown(strict_page, ".unread") == abstract[offset:]
    strict_page.get_by_role("button", name="Show where reading stopped").click()
    expect(strict_page.get_by_text("Reading stopped here")).to_be_in_viewport()


def test_problems_are_explained_in_place_of_the_result_until_the_text_changes(page):
    alert = page.get_by_role("alert")
    find(page)
    expect(alert).to_contain_text("Enter a title")
    assert ask(page, "", "<p></p>")["code"] == "no_text"
    expect(alert).to_contain_text("There are no words here")
    fill(page)
    expect(alert).to_be_empty()

    ask(page)
    page.context.set_offline(True)
    find(page)
    expect(alert).to_contain_text("cannot be reached")
    expect(page.locator("#answer")).to_be_hidden()


def test_a_record_past_the_limit_is_told_the_limit(strict_page):
    assert ask(strict_page, TITLE, f"{ABSTRACT} " * 300)["code"] == "record_too_long"
    expect(strict_page.get_by_role("alert")).to_contain_text("Shorten it to 20,000 characters")


def test_answers_that_are_not_the_services_own_are_explained(page):
    def expect_message(message, **answer):
        page.route("**/keyphrases", lambda route: route.fulfill(**answer), times=1)
        find(page)
        expect(page.get_by_role("alert")).to_contain_text(message)

    fill(page)
    expect_message("too long", status=413, body="<h1>Request Entity Too Large</h1>")
    expect_message("cannot take work just now", status=502, body="<h1>Bad Gateway</h1>")
    expect_message("did not come from hyans", status=200, body="<h1>Please sign in</h1>")
    expect_message("<b>Newer</b>", status=400, json={"code": "new", "detail": "<b>Newer</b>"})


def test_a_hung_server_times_out_and_can_be_tried_again(page, server):
    expect(page.locator("#about")).to_contain_text("hyans")
    deadline = server.client.get("/info").json()["limits"]["request_timeout_seconds"]
    page.clock.install()
    fill(page)
    server.freeze()
    try:
        find(page)
        expect(page.locator("#status")).to_have_text("Reading…")
        field(page, "Title").fill("Typed while waiting")
        page.clock.fast_forward(int(1000 * (deadline + 5)))
        expect(page.get_by_role("alert")).to_contain_text("The server is not answering")
        expect(page.locator("#status")).to_be_empty()
    finally:
        server.thaw()
    assert press(page, "Find keyphrases")["keyphrases"]
    expect(page.get_by_role("alert")).to_be_empty()


def test_the_key_is_asked_for_only_where_the_server_has_one(page, strict_page):
    expect(page.locator("#about")).to_contain_text("hyans")
    expect(page.get_by_label("API key")).to_be_hidden()

    key, alert = strict_page.get_by_label("API key"), strict_page.get_by_role("alert")
    for typed, message in [("", "Enter the API key"), ("wrong", "not accepted")]:
        key.fill(typed)
        ask(strict_page)
        expect(alert).to_contain_text(message)
        expect(key).to_be_focused()
    key.fill(KEY)
    assert ask(strict_page)["keyphrases"]
