"""The alert rules pass promtool, and none lacks a test or a remedy."""

import re

from tests.deploy.programs import ROOT, read_yaml, run

[GROUP] = read_yaml("deploy/prometheus/alerts.yml")["groups"]
ALERTS = {rule["alert"] for rule in GROUP["rules"]}


def test_prometheus_accepts_its_configuration():
    checked = run("promtool", "check", "config", ROOT / "deploy/prometheus/prometheus.yml")
    assert f"{len(ALERTS)} rules found" in checked


def test_the_rules_pass_their_unit_tests():
    assert "SUCCESS" in run("promtool", "test", "rules", ROOT / "deploy/prometheus/alerts.test.yml")


def test_each_alert_is_tested_firing_and_silent():
    tests = read_yaml("deploy/prometheus/alerts.test.yml")["tests"]
    checks = [check for test in tests for check in test["alert_rule_test"]]
    assert {check["alertname"] for check in checks if "exp_alerts" in check} == ALERTS
    assert {check["alertname"] for check in checks if "exp_alerts" not in check} == ALERTS


def test_the_operations_page_has_a_row_for_each_alert():
    page = (ROOT / "docs/operations.md").read_text()
    assert set(re.findall(r"^\| `(Hyans\w+)`", page, re.MULTILINE)) == ALERTS
