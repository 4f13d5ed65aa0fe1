"""Editing the form: old results never pass for current, and an example loses no text."""

from playwright.sync_api import expect

from tests.service.page.actions import ABSTRACT, TITLE, answer_to, ask, field, fill, press


def expect_out_of_date(page):
    expect(page.locator("#status")).to_have_text("Out of date")
    expect(page.get_by_role("button", name="Update the result")).to_be_visible()
    expect(page.locator("#answer")).to_have_css("filter", "grayscale(1)")


def expect_current(page):
    expect(page.locator("#status")).to_contain_text("phrase")
    expect(page.get_by_role("button", name="Update the result")).to_be_hidden()
    expect(page.locator("#answer")).to_have_css("filter", "none")


def hold_requests(page):
    """A list that collects the page's requests, each waiting until it is continued."""
    held = []
    page.route("**/keyphrases", lambda route: held.append(route))
    return held


def test_a_result_is_out_of_date_for_as_long_as_the_text_differs(page):
    ask(page)
    expect_current(page)
    field(page, "Abstract").press("x")
    expect_out_of_date(page)
    field(page, "Abstract").press("Backspace")
    expect_current(page)

    field(page, "Title").fill("Garbage collection in flash memory")
    expect_out_of_date(page)
    press(page, "Update the result")
    expect_current(page)
    expect(page.locator("#marked-title")).to_have_text("Garbage collection in flash memory")


def test_an_answer_that_arrives_after_an_edit_is_out_of_date_at_once(page):
    held = hold_requests(page)
    fill(page)
    with page.expect_request("**/keyphrases"):
        page.get_by_role("button", name="Find keyphrases").click()
    field(page, "Title").fill("Another title")
    answer_to(page, held.pop().continue_)
    expect_out_of_date(page)


def test_a_changed_option_greys_the_result_until_the_new_one_comes(page):
    usual = ask(page)["keyphrases"]
    held = hold_requests(page)
    with page.expect_request("**/keyphrases"):
        page.get_by_label("Include less likely phrases").check()
    expect(page.locator("#status")).to_have_text("Reading…")
    expect(page.locator("#answer")).to_have_css("filter", "grayscale(1)")
    more = answer_to(page, held.pop().continue_)["keyphrases"]
    expect_current(page)
    assert page.locator(".phrase").count() == len(more) > len(usual)


def test_undo_brings_back_the_text_that_examples_replaced(page):
    undo = page.get_by_role("button", name="Undo")
    press(page, "Computing")
    expect(undo).to_be_hidden()  # Nothing was replaced.

    fill(page)
    press(page, "Humanities")
    press(page, "Medicine")
    undo.click()
    expect(field(page, "Title")).to_have_value(TITLE)
    expect(field(page, "Abstract")).to_have_value(ABSTRACT)
    expect(undo).to_be_hidden()
    expect_out_of_date(page)


def test_undo_loses_no_edit_of_an_example_either(page):
    undo = page.get_by_role("button", name="Undo")
    fill(page)
    press(page, "Humanities")
    field(page, "Title").fill("An edited example")
    undo.click()
    expect(field(page, "Title")).to_have_value(TITLE)
    undo.click()
    expect(field(page, "Title")).to_have_value("An edited example")
