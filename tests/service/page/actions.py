"""What a user does on the page, and ways to read what it shows."""

from playwright.sync_api import expect

TITLE = "😀 Wear levelling for flash memory"
ABSTRACT = "𝒜 flash memory wears out. Wear levelling doubles the lifetime of flash memory."
KEY = "a-long-enough-made-up-key"
PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}


def field(page, label):
    return page.get_by_label(label, exact=True)


def fill(page, title=TITLE, abstract=ABSTRACT):
    field(page, "Title").fill(title)
    field(page, "Abstract").fill(abstract)


def ask(page, title=TITLE, abstract=ABSTRACT):
    """Sends a record through the form, and returns the server's answer once it is shown."""
    fill(page, title, abstract)
    return press(page, "Find keyphrases")


def press(page, name):
    """Presses a button that sends a request, and returns the answer once it is shown."""
    return answer_to(page, page.get_by_role("button", name=name).click)


def answer_to(page, action):
    with page.expect_response("**/keyphrases") as answer:
        action()
    expect(page.locator("#result.busy")).to_have_count(0)
    return answer.value.json()


def covered(text, field_name, spans):
    """The characters of a field's text that lie in any of the spans."""
    spans = [range(span["start"], span["end"]) for span in spans if span["field"] == field_name]
    return "".join(letter for at, letter in enumerate(text) if any(at in span for span in spans))


def shown(page, selector):
    return "".join(page.locator(selector).all_text_contents())
