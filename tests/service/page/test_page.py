"""How the try-it page shows a result, in Chromium against a real server."""

from playwright.sync_api import expect

from tests.service.page.actions import ABSTRACT, PHONE, TITLE, ask, covered, press, shown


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


def test_the_keyboard_alone_picks_an_example_and_explains_a_phrase(page):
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
    phrase = next(phrase for phrase in phrases if phrase["kind"] == "present")
    evidence = [span for span in phrase["evidence"] if span["weight"] > 0]
    weighed = covered(sent["title"], "title", evidence)
    weighed += covered(sent["abstract"], "abstract", evidence)
    assert weighed and shown(page, "#marked .weighed") == weighed
    expect(page.locator(".phrase:focus")).to_have_attribute("aria-pressed", "true")

    strongest = max(evidence, key=lambda span: span["weight"])
    word = sent[strongest["field"]][strongest["start"] : strongest["end"]]
    sentence = f"speak most for {phrase['text']}, strongest first: {word}"
    expect(page.locator("#reason")).to_contain_text(sentence)
    page.keyboard.press("Space")
    expect(page.locator(".weighed")).to_have_count(0)


def test_every_example_gets_phrases_and_nothing_comes_from_elsewhere(page, server):
    names = page.locator(".example").all_text_contents()
    assert names
    for name in names:
        result = press(page, name)
        assert result["keyphrases"] and not result["warnings"], name
    urls = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert urls and all(url.startswith(f"{server.url}/") for url in urls)


def test_pasted_markup_stays_text(page):
    abstract = f"<img src=x onerror='document.title=1'><script>x</script><b>{ABSTRACT}</b> &amp;"
    ask(page, "<h1>Flash memory</h1>", abstract)
    page.locator(".phrase").first.click()
    assert shown(page, "#marked-abstract") == abstract
    assert shown(page, "#marked-title") == "<h1>Flash memory</h1>"
    expect(page.locator("main").locator("img, script, b, h1")).to_have_count(0)


def test_on_a_phone_the_result_comes_into_view_and_nothing_overflows(visit, server):
    page = visit(server.url, **PHONE)
    ask(page, abstract=f"{ABSTRACT} https://example.org/{'long' * 40}")
    expect(page.locator(".phrase").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert page.locator(".phrase").first.bounding_box()["height"] >= 44


def test_on_a_phone_a_phrase_and_its_explanation_are_on_the_screen_together(visit, server):
    page = visit(server.url, **PHONE)
    page.get_by_label("Include less likely phrases").check()
    press(page, "Humanities")
    explanation = page.locator("#explanation")
    phrases = page.locator(".phrase").all()
    assert len(phrases) > 5
    for phrase in phrases:
        phrase.tap()
        expect(explanation).to_be_in_viewport(ratio=0.99)
        expect(phrase).to_be_in_viewport(ratio=0.95)
        box = phrase.bounding_box()
        assert box["y"] + box["height"] <= explanation.bounding_box()["y"]

    phrases[0].tap()
    page.get_by_role("button", name="Show in the text").tap()
    expect(page.locator("mark.chosen").first).to_be_in_viewport()
    expect(explanation).to_be_in_viewport(ratio=0.99)


def test_the_page_works_behind_a_path_prefix(visit, server):
    def strip_prefix(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace("/prefix/", "/")))

    page = visit("about:blank")
    page.route("**/*", lambda route: route.abort())
    page.route("**/prefix/**", strip_prefix)
    page.goto(f"{server.url}/prefix/")
    assert ask(page)["keyphrases"]
    assert "/prefix/keyphrases" in shown(page, "#curl")
