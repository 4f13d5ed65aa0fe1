"""The curl command that the page offers, run in a real shell."""

import json
import subprocess

from playwright.sync_api import expect

from tests.needs import needs_program
from tests.servers import environment
from tests.service.page.actions import ABSTRACT, KEY, ask, field, shown

LONGEST_ARGUMENT_BYTES = 128 * 1024  # On Linux.


def run(command, **settings):
    """Feeds a command to a shell, as pasting it does. Settings become HYANS_* variables."""
    needs_program("curl")
    env = environment(**settings) | {"no_proxy": "127.0.0.1"}
    return subprocess.run(
        ["sh"], input=command, env=env, encoding="utf-8", capture_output=True, timeout=60
    )


def test_the_copied_command_gives_the_same_result(page):
    result = ask(page, abstract=f'{ABSTRACT}\nEND\nIt\'s "$HOME", `id`, \\emph{{and}} more!')
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#copied")).to_have_text("Copied")
    assert json.loads(run(page.evaluate("navigator.clipboard.readText()")).stdout) == result
    assert "HYANS_API_KEY" not in page.locator("#command").inner_text()


def test_the_command_carries_a_text_too_long_for_an_argument(page):
    sentence = "Wear levelling doubles the lifetime of flash memory. "  # ASCII is quick to lay out.
    result = ask(page, abstract=sentence * (LONGEST_ARGUMENT_BYTES // len(sentence) + 1))
    assert result["keyphrases"]
    assert json.loads(run(shown(page, "#curl")).stdout) == result


def test_the_command_names_the_variable_of_the_key_and_never_the_key(strict_page):
    result = ask(strict_page)
    expect(strict_page.get_by_text("export HYANS_API_KEY")).to_be_visible()
    command = shown(strict_page, "#curl")
    assert KEY not in command
    assert result["keyphrases"] and json.loads(run(command, api_key=KEY).stdout) == result

    without_key = run(command)
    assert without_key.returncode != 0 and not without_key.stdout
    assert "HYANS_API_KEY: set it to the API key" in without_key.stderr


def test_copying_works_without_the_clipboard_api(page):
    page.evaluate("window.board = navigator.clipboard; delete Navigator.prototype.clipboard")
    field(page, "Title").fill("Plain HTTP")
    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("board.readText()") == shown(page, "#curl")
