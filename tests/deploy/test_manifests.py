"""What an API server cannot know: that the manifests fit each other, and fit the service."""

import gzip
import json
import re
from importlib.metadata import version
from urllib.parse import urlsplit

import pytest

from service.api.settings import Settings
from tests.deploy.programs import kustomize, read_yaml, run
from tests.servers import HYANS, environment, hyans_server

SHUTDOWN_SECONDS = 5


def pod_of(workload):
    return workload["spec"]["template"]["spec"]


def container_of(workload):
    [container] = pod_of(workload)["containers"]
    return container


def settings_of(objects):
    """The Deployment's variables, by their names in `Settings`."""
    container = container_of(objects["Deployment/hyans"])
    variables = objects["ConfigMap/" + container["envFrom"][0]["configMapRef"]["name"]]["data"]
    variables |= {entry["name"]: entry["value"] for entry in container.get("env", [])}
    return {name.removeprefix("HYANS_").lower(): value for name, value in variables.items()}


def selected(objects, labels):
    """The Deployments whose pods carry these labels."""
    return [
        name
        for name, each in objects.items()
        if each["kind"] == "Deployment"
        and labels.items() <= each["spec"]["template"]["metadata"]["labels"].items()
    ]


@pytest.mark.parametrize("name", ["hyans", "hyans-redis"])
def test_each_service_leads_to_a_port_of_its_own_pods(name):
    objects = kustomize(".")
    service = objects[f"Service/{name}"]["spec"]
    [port] = container_of(objects[f"Deployment/{name}"])["ports"]
    assert selected(objects, service["selector"]) == [f"Deployment/{name}"]
    assert service["ports"][0]["targetPort"] == port["name"]


def test_the_budget_and_the_autoscaler_govern_the_service():
    objects = kustomize(".")
    budget = objects["PodDisruptionBudget/hyans"]["spec"]
    autoscaler = objects["HorizontalPodAutoscaler/hyans"]["spec"]
    assert selected(objects, budget["selector"]["matchLabels"]) == ["Deployment/hyans"]
    assert "{kind}/{name}".format(**autoscaler["scaleTargetRef"]) == "Deployment/hyans"
    assert autoscaler["minReplicas"] > budget["maxUnavailable"]


def test_the_service_alone_reaches_redis():
    objects = kustomize(".")
    url = urlsplit(settings_of(objects)["redis_url"])
    policy = objects["NetworkPolicy/hyans-redis"]["spec"]
    [[client]] = (rule["from"] for rule in policy["ingress"])
    assert objects[f"Service/{url.hostname}"]["spec"]["ports"][0]["port"] == url.port
    assert selected(objects, policy["podSelector"]["matchLabels"]) == ["Deployment/hyans-redis"]
    assert selected(objects, client["podSelector"]["matchLabels"]) == ["Deployment/hyans"]


@pytest.mark.parametrize("folder", [".", "overlays/gpu", "overlays/thesaurus"])
def test_the_drain_fits_the_grace_period(folder):
    objects = kustomize(folder)
    settings = Settings(**settings_of(objects))  # Refuses a name that is no setting.
    longest = settings.drain_seconds + settings.request_timeout_seconds + SHUTDOWN_SECONDS
    assert settings.drain_seconds > 0
    assert longest < pod_of(objects["Deployment/hyans"])["terminationGracePeriodSeconds"]


def test_no_service_link_overwrites_the_port_setting():
    assert pod_of(kustomize(".")["Deployment/hyans"])["enableServiceLinks"] is False


def test_the_service_answers_its_probes_and_its_scrape():
    objects = kustomize("overlays/prometheus-operator")
    container = container_of(objects["Deployment/hyans"])
    probes = [container[f"{kind}Probe"]["httpGet"] for kind in ("startup", "readiness", "liveness")]
    with hyans_server(**settings_of(objects) | {"redis_url": ""}) as server:
        for call in [*probes, *objects["ServiceMonitor/hyans"]["spec"]["endpoints"]]:
            assert call["port"] == container["ports"][0]["name"]
            assert server.client.get(call["path"]).status_code == 200


def test_the_operator_scrapes_under_the_job_name_that_the_alerts_expect():
    objects = kustomize("overlays/prometheus-operator")
    monitor = objects["ServiceMonitor/hyans"]["spec"]
    labels = objects["Service/hyans"]["metadata"]["labels"]
    assert monitor["selector"]["matchLabels"].items() <= labels.items()
    assert labels[monitor["jobLabel"]] == "hyans"


def test_the_operator_gets_the_tested_alerts():
    rule = kustomize("overlays/prometheus-operator")["PrometheusRule/hyans"]
    assert rule["spec"] == read_yaml("deploy/prometheus/alerts.yml"), "run wrap-alerts.sh"


def test_the_thesaurus_overlay_names_a_path_on_its_volume():
    objects = kustomize("overlays/thesaurus")
    deployment = objects["Deployment/hyans"]
    [path] = Settings(**settings_of(objects)).thesaurus.values()
    mounts = container_of(deployment)["volumeMounts"]
    [mount] = (each for each in mounts if path.is_relative_to(each["mountPath"]))
    assert {each["name"] for each in pod_of(deployment)["volumes"]} == {mount["name"], "tmp"}
    assert mount["readOnly"]


def test_the_gpu_overlay_asks_for_a_gpu_and_insists_on_it():
    objects = kustomize("overlays/gpu")
    assert container_of(objects["Deployment/hyans"])["resources"]["limits"]["nvidia.com/gpu"] == 1
    assert settings_of(objects)["device"] == "cuda"


@pytest.mark.parametrize(
    ("folder", "name", "suffix"),
    [
        (".", "Deployment/hyans", ""),
        ("overlays/gpu", "Deployment/hyans", "-gpu"),
        ("backfill", "Job/hyans-backfill", ""),
    ],
)
def test_the_container_is_this_version_with_limits_and_a_read_only_root(folder, name, suffix):
    container = container_of(kustomize(folder)[name])
    assert container["image"] == f"hyans:{version('hyans')}{suffix}"
    assert container["securityContext"]["readOnlyRootFilesystem"]
    assert container["resources"]["limits"].keys() >= {"cpu", "memory"}


def test_the_shards_of_the_job_cover_the_backlog_once(tmp_path):
    job = kustomize("backfill")["Job/hyans-backfill"]
    with gzip.open(tmp_path / "records.jsonl.gz", "wt") as backlog:
        for number in range(10):
            print(json.dumps({"id": number, "title": "Graph neural networks"}), file=backlog)

    for index in range(job["spec"]["completions"]):
        run(*HYANS, *arguments_of(container_of(job), index, tmp_path), env=environment())

    lines = [line for path in tmp_path.glob("*.jsonl") for line in path.read_text().splitlines()]
    assert sorted(json.loads(line)["id"] for line in lines) == list(range(10))


def arguments_of(container, index, volume):
    """The arguments as the kubelet expands them for the pod of this index."""
    variables = {entry["name"]: entry.get("value", str(index)) for entry in container["env"]}
    for argument in container["args"]:
        expanded = re.sub(r"\$\((\w+)\)", lambda name: variables[name[1]], argument)
        yield expanded.replace("/backlog/", f"{volume}/")
