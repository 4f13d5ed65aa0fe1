"""The try-it page in Chromium, against a real server."""

import json
import os
import subprocess

from playwright.sync_api import expect

from tests.needs import needs_program
from tests.servers import hyans_server

TITLE = "😀 Wear levelling for flash memory"
ABSTRACT = "𝒜 flash memory wears out. Wear levelling doubles the lifetime of flash memory."
PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}


def ask(page, title=TITLE, abstract=ABSTRACT):
    """Sends a record through the form, and returns the server's answer once it is shown."""
    page.get_by_label("Title", exact=True).fill(title)
    page.get_by_label("Abstract", exact=True).fill(abstract)
    return press(page, "Find keyphrases")


def press(page, name):
    with page.expect_response("**/keyphrases") as answer:
        page.get_by_role("button", name=name).click()
    expect(page.locator("#result.busy")).to_have_count(0)
    return answer.value.json()


def covered(text, field, spans):
    spans = [range(span["start"], span["end"]) for span in spans if span["field"] == field]
    return "".join(letter for at, letter in enumerate(text) if any(at in span for span in spans))


def shown(page, selector):
    return "".join(page.locator(selector).all_text_contents())


def run(command, **variables):
    needs_program("curl")
    env = os.environ | {"no_proxy": "127.0.0.1"} | variables
    return json.loads(subprocess.check_output(["sh", "-c", command], env=env, timeout=60))


def test_phrases_are_ranked_by_kind_and_highlighted_where_they_stand(page):
    page.get_by_label("Include less likely phrases").check()
    phrases = ask(page)["keyphrases"]
    for kind in ("present", "absent"):
        texts = [phrase["text"] for phrase in phrases if phrase["kind"] == kind]
        assert page.locator(f"#{kind} .text").all_text_contents() == texts
    best = next(phrase for phrase in phrases if phrase["kind"] == "present")
    assert abs(float(page.locator("#present .score").first.inner_text()) - best["score"]) < 0.006
    spans = [span for phrase in phrases for span in phrase["spans"]]
    assert shown(page, "#marked-title mark") == covered(TITLE, "title", spans)
    assert shown(page, "#marked-abstract mark") == covered(ABSTRACT, "abstract", spans)
    assert "flash memory" in shown(page, "#marked-abstract mark")


def test_the_keyboard_alone_picks_an_example_and_shades_a_phrase(page):
    def tab_to(selector):
        for _ in range(20):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        raise AssertionError(f"Tab never reached {selector}")

    tab_to(".example")
    with page.expect_response("**/keyphrases") as answer:
        page.keyboard.press("Enter")
    expect(page.locator(".phrase").first).to_be_visible()
    tab_to(".phrase")
    page.keyboard.press("Space")

    sent, phrases = answer.value.request.post_data_json, answer.value.json()["keyphrases"]
    evidence = next(phrase for phrase in phrases if phrase["kind"] == "present")["evidence"]
    weighed = covered(sent["title"], "title", evidence)
    weighed += covered(sent["abstract"], "abstract", evidence)
    assert weighed and shown(page, ".weighed") == weighed
    expect(page.locator(".phrase:focus")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#attention")).to_contain_text("%")
    page.keyboard.press("Space")
    expect(page.locator(".weighed")).to_have_count(0)


def test_every_example_gets_phrases_and_nothing_comes_from_elsewhere(page, server):
    for name in page.locator(".example").all_text_contents():
        assert press(page, name)["keyphrases"], name
    expect(page.locator("#warnings")).to_contain_text("title")  # The last is a title alone.
    urls = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert urls and all(url.startswith(f"{server.url}/") for url in urls)


def test_pasted_markup_stays_text(page):
    abstract = f"<img src=x onerror='document.title=1'><script>x</script><b>{ABSTRACT}</b> &amp;"
    ask(page, "<h1>Flash memory</h1>", abstract)
    assert shown(page, "#marked-abstract") == abstract
    assert shown(page, "#marked-title") == "<h1>Flash memory</h1>"
    expect(page.locator("main").locator("img, script, b, h1")).to_have_count(0)


def test_the_copied_command_gives_the_same_result(page):
    result = ask(page, abstract=f'{ABSTRACT}\nIt\'s "$HOME", `id`, \\emph{{and}} more!')
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#copied")).to_have_text("Copied")
    assert run(page.evaluate("navigator.clipboard.readText()")) == result


def test_copying_works_without_the_clipboard_api(page):
    page.evaluate("window.board = navigator.clipboard; delete Navigator.prototype.clipboard")
    page.get_by_label("Title", exact=True).fill("Plain HTTP")
    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("board.readText()") == shown(page, "#curl")


def test_foreign_text_is_skipped_unless_the_user_insists(page):
    assert ask(page, "Die Geschichte der Bibliotheken", "")["status"] == "skipped"
    expect(page.locator("#warnings")).to_contain_text("English")
    assert press(page, "Read it as English anyway")["status"] == "ok"
    assert '"check_language":false' in shown(page, "#curl")


def test_problems_are_explained_in_place_of_the_result(page):
    alert, find = page.get_by_role("alert"), page.get_by_role("button", name="Find keyphrases")
    find.click()
    expect(alert).to_contain_text("Enter a title")
    problem = ask(page, "", "<p></p>")
    expect(alert).to_have_text(problem["detail"])
    ask(page)
    expect(alert).to_be_empty()
    page.context.set_offline(True)
    find.click()
    expect(alert).to_contain_text("cannot be reached")
    expect(page.locator("#answer")).to_be_hidden()


def test_the_key_field_appears_only_when_the_server_has_a_key(page, visit):
    expect(page.locator("#about")).to_contain_text("hyans")
    expect(page.get_by_label("API key")).to_be_hidden()
    key = "a-long-enough-made-up-key"
    with hyans_server(api_key=key) as guarded:
        page = visit(guarded.url)
        page.get_by_label("API key").fill("wrong")
        ask(page)
        expect(page.get_by_role("alert")).to_contain_text("not accepted")
        expect(page.get_by_label("API key")).to_be_focused()
        page.get_by_label("API key").fill(key)
        result = ask(page)
        command = shown(page, "#curl")
        assert key not in command
        assert result["keyphrases"] and run(command, HYANS_API_KEY=key) == result


def test_on_a_phone_the_result_comes_into_view_and_nothing_overflows(visit, server):
    page = visit(server.url, **PHONE)
    ask(page, abstract=f"{ABSTRACT} https://example.org/{'long' * 40}")
    expect(page.locator(".phrase").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert page.locator(".phrase").first.bounding_box()["height"] >= 44


def test_the_page_works_behind_a_path_prefix(visit, server):
    def strip_prefix(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace("/prefix/", "/")))

    page = visit("about:blank")
    page.route("**/*", lambda route: route.abort())
    page.route("**/prefix/**", strip_prefix)
    page.goto(f"{server.url}/prefix/")
    assert ask(page)["keyphrases"]
    assert "/prefix/keyphrases" in shown(page, "#curl")
