"""Every query of the dashboard and the alerts, against a real Prometheus scraping the service."""

import json
import math
import re
import time

import httpx
import pytest
import yaml

from tests.deploy.programs import ROOT, read_yaml
from tests.needs import needs_program
from tests.servers import Process, free_port, hyans_server, redis_server, wait_until

DASHBOARD = json.loads((ROOT / "deploy/grafana/dashboards/hyans.json").read_text())
QUERIES = [
    pytest.param(target["expr"], target["legendFormat"], id=f"{panel['title']}-{target['refId']}")
    for panel in DASHBOARD["panels"]
    for target in panel.get("targets", [])
]
[GROUP] = read_yaml("deploy/prometheus/alerts.yml")["groups"]


class Prometheus(Process):
    """With the shipped configuration, but scraping one known address twice a second."""

    def __init__(self, folder, target):
        config = read_yaml("deploy/prometheus/prometheus.yml")
        config["global"]["scrape_interval"] = "500ms"
        config["rule_files"] = [str(ROOT / "deploy/prometheus" / f) for f in config["rule_files"]]
        [job] = config["scrape_configs"]
        del job["dns_sd_configs"]
        job["static_configs"] = [{"targets": [target]}]
        (folder / "config.yml").write_text(yaml.safe_dump(config))

        port = free_port()
        command = [needs_program("prometheus"), f"--web.listen-address=127.0.0.1:{port}"]
        command += [f"--config.file={folder}/config.yml", f"--storage.tsdb.path={folder}/data"]
        super().__init__(command, port, folder)
        self.client = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=30)

    def is_ready(self):
        return super().is_ready() and self.client.get("/-/ready").is_success

    def query(self, expression):
        response = self.client.get("/api/v1/query", params={"query": expression})
        assert response.is_success, response.text
        return response.json()["data"]["result"]

    def await_scrape(self):
        later = f"up == 1 and timestamp(up) > {time.time()}"
        wait_until(lambda: self.query(later), "a scrape")


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory):
    with redis_server() as redis, hyans_server(redis_url=redis.url) as hyans:
        server = Prometheus(tmp_path_factory.mktemp("prometheus"), f"127.0.0.1:{hyans.port}")
        with server.client, server.running():
            for title in ("Graph neural networks", "Wireless sensor networks"):
                server.await_scrape()
                use(hyans.client, title)
            server.await_scrape()
            yield server


def use(client, title):
    records = [{"title": title}, {"title": f"A survey of {title}"}, {}]
    assert client.post("/keyphrases", json=records[0]).status_code == 200
    assert client.post("/keyphrases", json={"titel": title}).status_code == 422
    assert client.post("/keyphrases/batch", json={"records": records}).status_code == 200


def selectors(expression):
    return re.findall(r"\b(?:hyans_\w+|up)(?:\{.*?\})?", expression)


@pytest.mark.parametrize(("query", "legend"), QUERIES)
def test_the_panel_has_numbers_to_show(prometheus, query, legend):
    query = query.replace("$__rate_interval", "5m").replace("$instance", ".*")
    series = prometheus.query(query)

    assert series
    assert all(math.isfinite(float(each["value"][1])) for each in series)
    assert set(re.findall(r"\{\{(\w+)\}\}", legend)) <= series[0]["metric"].keys()
    assert all(map(prometheus.query, selectors(query)))  # Even behind an `or`.


def test_the_replica_menu_has_a_choice(prometheus):
    [menu] = (each for each in DASHBOARD["templating"]["list"] if each["name"] == "instance")
    metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", menu["query"]).groups()
    [replica] = prometheus.query(metric)
    assert replica["metric"][label].startswith("127.0.0.1:")


@pytest.mark.parametrize("rule", GROUP["rules"], ids=lambda rule: rule["alert"])
def test_the_alert_watches_series_that_exist_and_finds_them_healthy(prometheus, rule):
    watched = selectors(rule["expr"])
    assert watched
    assert all(map(prometheus.query, watched))
    assert prometheus.query(rule["expr"]) == []
