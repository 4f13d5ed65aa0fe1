"""The compose file as `docker-compose config` resolves it, which needs no Docker engine."""

import json
import os
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import redis

from service.api.settings import Settings
from tests.deploy.dockerfile import read_stages
from tests.deploy.programs import ROOT, kustomize, read_yaml, run
from tests.servers import redis_server


def resolve(*flags, **variables):
    files = ["--file", ROOT / "docker-compose.yml", "--env-file", os.devnull]
    printed = run("docker-compose", *files, *flags, "config", "--format=json", env=variables)
    return json.loads(printed)["services"]


@pytest.fixture(scope="module")
def services():
    return resolve("--profile=gpu")


def on_the_host(service, path):
    """The file of this repository that the service sees at `path`."""
    [mount] = (each for each in service["volumes"] if Path(path).is_relative_to(each["target"]))
    return Path(mount["source"]) / Path(path).relative_to(mount["target"])


def test_only_the_gpu_profile_needs_a_gpu(services):
    [device] = services["hyans-gpu"]["deploy"]["resources"]["reservations"]["devices"]
    assert device["capabilities"] == ["gpu"]
    assert resolve().keys() == {"hyans", "redis", "prometheus", "grafana"}


def test_ports_are_distinct_and_on_loopback(services):
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert len({port["published"] for port in ports}) == len(ports)
    assert "ports" not in services["redis"]


def test_every_container_is_read_only_and_unprivileged(services):
    assert all(each["read_only"] and each["cap_drop"] == ["ALL"] for each in services.values())


def test_no_secret_is_built_in(services):
    grafana = services["grafana"]["environment"]
    assert grafana["GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION"] == "true"
    assert "password" not in json.dumps(services).lower()
    assert services["hyans"]["environment"]["HYANS_API_KEY"] == ""
    assert resolve(HYANS_API_KEY="mine")["hyans"]["environment"]["HYANS_API_KEY"] == "mine"


@pytest.mark.parametrize(("name", "suffix"), [("hyans", ""), ("hyans-gpu", "-gpu")])
def test_a_replica_is_built_here_and_has_time_to_stop(services, monkeypatch, name, suffix):
    replica = services[name]
    for variable, value in replica["environment"].items():
        assert variable.removeprefix("HYANS_").lower() in Settings.model_fields
        monkeypatch.setenv(variable, value)
    settings = Settings()

    assert replica["image"] == f"hyans:{version('hyans')}{suffix}"
    assert replica["build"]["target"] in read_stages()
    assert urlsplit(settings.redis_url.get_secret_value()).hostname in services
    assert settings.api_key is None
    assert int(replica["stop_grace_period"].removesuffix("s")) > settings.request_timeout_seconds


@pytest.mark.parametrize("name", ["hyans", "hyans-gpu"])
def test_the_thesaurus_file_mounts_the_folder_that_it_names(name):
    flags = ["--file", ROOT / "deploy/compose/thesaurus.yml", "--profile=gpu"]
    replica = resolve(*flags, HYANS_THESAURUS="stw=/thesauri/stw.ttl")[name]
    path = Settings(thesaurus=replica["environment"]["HYANS_THESAURUS"]).thesaurus["stw"]
    assert on_the_host(replica, path) == ROOT / "thesauri/stw.ttl"
    assert "HYANS_REDIS_URL" in replica["environment"]


def test_redis_is_a_bounded_cache_here_and_in_kubernetes(services):
    [in_kubernetes] = kustomize(".")["Deployment/hyans-redis"]["spec"]["template"]["spec"][
        "containers"
    ]
    command = services["redis"]["command"]
    assert in_kubernetes["args"] == command

    with redis_server(*command[1:]) as server, redis.from_url(server.url) as client:
        memory = client.info("memory")
    assert memory["maxmemory_policy"] == "allkeys-lru"
    assert 0 < memory["maxmemory"] < int(services["redis"]["mem_limit"])


@pytest.mark.parametrize("name", ["hyans", "hyans-gpu"])
def test_prometheus_finds_the_replica(services, name):
    config = read_yaml(on_the_host(services["prometheus"], "/etc/prometheus/prometheus.yml"))
    [discovery] = config["scrape_configs"][0]["dns_sd_configs"]
    assert discovery["names"] == services[name]["networks"]["default"]["aliases"]
    assert discovery["port"] == services[name]["ports"][0]["target"]


def test_grafana_is_given_prometheus_and_the_dashboard(services):
    grafana = services["grafana"]
    [sources] = on_the_host(grafana, "/etc/grafana/provisioning/datasources").iterdir()
    [providers] = on_the_host(grafana, "/etc/grafana/provisioning/dashboards").iterdir()
    url = urlsplit(read_yaml(sources)["datasources"][0]["url"])
    home = Path(grafana["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"])

    assert services[url.hostname]["ports"][0]["target"] == url.port
    assert read_yaml(providers)["providers"][0]["options"]["path"] == str(home.parent)
    assert on_the_host(grafana, home).is_file()
