import os
import re
from pathlib import Path

import pytest

from model.errors import HyansError
from service.api.problems import PROBLEM_TYPES
from service.api.settings import Settings, load_settings
from service.api.telemetry.metrics import REJECTION_REASONS
from service.engine.options import Options


@pytest.fixture(autouse=True)
def no_inherited_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("HYANS_")]:
        monkeypatch.delenv(name)


def test_an_empty_variable_is_unset_and_a_key_is_trimmed(monkeypatch):
    monkeypatch.setenv("HYANS_REDIS_URL", "")
    monkeypatch.setenv("HYANS_API_KEY", "sesame\n")
    settings = load_settings()
    assert (settings.redis_url, settings.api_key.get_secret_value()) == (None, "sesame")
    assert "sesame" not in repr(settings)


def test_origins_are_kept_as_browsers_send_them(monkeypatch):
    monkeypatch.setenv("HYANS_CORS_ORIGIN", "HTTPS://Example.org:443/, http://[::1]:8080")
    assert load_settings().cors_origin == ("https://example.org", "http://[::1]:8080")
    assert load_settings(cors_origin=["*"]).cors_origin == ("*",)


def test_thesauri_are_named_in_one_variable_or_by_flags_that_override_it(monkeypatch):
    assert load_settings().thesaurus == {}
    monkeypatch.setenv("HYANS_THESAURUS", "stw=/my files/stw, new.ttl, mesh-2=~/mesh")
    assert load_settings().thesaurus == {
        "stw": Path("/my files/stw, new.ttl"),
        "mesh-2": Path.home() / "mesh",
    }
    assert load_settings(thesaurus=["a=b=c.ttl"]).thesaurus == {"a": Path("b=c.ttl")}


def test_dependent_limits_follow_the_one_that_was_set():
    assert load_settings(max_body_bytes=5000).max_record_chars == 5000
    assert load_settings(max_body_bytes=2**26).max_bytes_in_flight == 2**27
    assert load_settings(request_timeout_seconds=60).max_work_in_flight == 24_000


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"MAX_BODY_BYTES": "8MB"}, "HYANS_MAX_BODY_BYTES: Input should be a valid integer"),
        ({"REQUEST_TIMEOUT_SECONDS": "nan"}, "HYANS_REQUEST_TIMEOUT_SECONDS"),
        ({"CORS_ORIGIN": "deposit.example.org"}, "HYANS_CORS_ORIGIN: an origin is a scheme"),
        ({"CORS_ORIGIN": "https://example.org/form"}, "with no path"),
        ({"THESAURUS": "stw.ttl"}, "--thesaurus or HYANS_THESAURUS: write NAME=PATH"),
        ({"THESAURUS": "a/b=stw.ttl"}, "a name holds"),
        ({"THESAURUS": "stw="}, "write NAME=PATH"),
        ({"THESAURUS": "a=one.ttl,a=two.ttl"}, "a is given twice"),
        ({"THESAURUS": "keyphrases=stw.ttl"}, "keyphrases is taken"),
        ({"API_KEY": " "}, "HYANS_API_KEY: is blank"),
        ({"PORT": "tcp://127.0.0.1:8000"}, "enableServiceLinks"),
        ({"MAX_RECORD_CHARS": "9000000"}, "must not exceed HYANS_MAX_BODY_BYTES"),
        ({"MAX_BYTES_IN_FLIGHT": "9000000"}, "twice HYANS_MAX_BODY_BYTES"),
    ],
)
def test_a_wrong_setting_is_refused_by_name(monkeypatch, variables, message):
    for name, value in variables.items():
        monkeypatch.setenv(f"HYANS_{name}", value)
    with pytest.raises(HyansError, match=message):
        load_settings()


def test_every_rejection_reason_is_a_problem_code():
    assert set(PROBLEM_TYPES) - set(REJECTION_REASONS) == {
        "forbidden",
        "not_found",
        "method_not_allowed",
        "internal_error",
    }


def test_the_manual_names_every_setting_option_and_problem():
    manual = (Path(__file__).parents[3] / "docs/api.md").read_text()
    variables = [f"HYANS_{name.upper()}" for name in Settings.model_fields]
    assert {*variables, *Options.model_fields, *PROBLEM_TYPES} <= set(
        re.findall(r"`(\w+)`", manual)
    )
