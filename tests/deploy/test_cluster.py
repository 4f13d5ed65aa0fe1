"""A real API server accepts every kustomization, under the `restricted` pod security standard."""

from pathlib import Path

import pytest

from tests.deploy.cluster import api_server
from tests.deploy.programs import kustomize


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("cluster")) as server:
        server.kubectl("create", "-f", Path(__file__).with_name("cluster.yaml")).check_returncode()
        server.kubectl("wait", "crd", "--all", "--for=condition=Established").check_returncode()
        yield server


def try_to_apply(cluster, objects):
    strictly = ["--dry-run=server", "--validate=strict", "--warnings-as-errors"]
    return cluster.kubectl("apply", *strictly, "-f", "-", objects=objects)


@pytest.mark.parametrize(
    "folder",
    [".", "overlays/gpu", "overlays/thesaurus", "overlays/prometheus-operator", "backfill"],
)
def test_the_kustomization_is_accepted(cluster, folder):
    objects = kustomize(folder).values()
    applied = try_to_apply(cluster, objects)
    assert applied.returncode == 0, applied.stderr
    assert applied.stdout.count("created") == len(objects)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"enableServiceLink": False}, "unknown field"),
        ({"securityContext": {"runAsUser": 0}}, "would violate PodSecurity"),
    ],
)
def test_the_server_would_notice_a_fault(cluster, fault, complaint):
    deployment = kustomize(".")["Deployment/hyans"]
    deployment["spec"]["template"]["spec"] |= fault
    applied = try_to_apply(cluster, [deployment])
    assert applied.returncode != 0
    assert complaint in applied.stderr
