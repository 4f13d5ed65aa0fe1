"""A real Kubernetes API server on loopback. It has no nodes: it judges objects but runs no pod."""

import secrets
import subprocess
from contextlib import contextmanager

import yaml

from tests.deploy.programs import run
from tests.needs import needs_program
from tests.servers import Process, free_port


class ApiServer(Process):
    def __init__(self, folder, etcd):
        port, token, key = free_port(), secrets.token_hex(), folder / "accounts.key"
        run("openssl", "genrsa", "-out", key, 2048)
        (folder / "tokens.csv").write_text(f"{token},tester,1,system:masters\n")
        (folder / "kubeconfig").write_text(_kubeconfig(port, token))
        command = [
            needs_program("kube-apiserver"),
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--service-account-issuer=tests",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            f"--token-auth-file={folder}/tokens.csv",
            f"--etcd-servers=http://127.0.0.1:{etcd.port}",
            f"--secure-port={port}",
            f"--cert-dir={folder}",
        ]
        super().__init__(command, port, folder)
        self.folder = folder

    def kubectl(self, *arguments, objects=()):
        """Reads this server's kubeconfig alone, so it can never reach a cluster of the user's."""
        command = [needs_program("kubectl"), f"--kubeconfig={self.folder}/kubeconfig"]
        command += [f"--cache-dir={self.folder}/cache", *map(str, arguments)]
        sent = yaml.safe_dump_all(objects)
        return subprocess.run(command, input=sent, capture_output=True, text=True, timeout=60)

    def is_ready(self):
        return super().is_ready() and self.kubectl("get", "--raw=/readyz").returncode == 0


@contextmanager
def api_server(folder):
    with _etcd(folder / "etcd").running() as etcd, ApiServer(folder, etcd).running() as server:
        yield server


def _etcd(folder):
    folder.mkdir()
    port = free_port()
    clients, peers = f"http://127.0.0.1:{port}", f"http://127.0.0.1:{free_port()}"
    command = [
        needs_program("etcd"),
        f"--data-dir={folder}/data",
        f"--listen-client-urls={clients}",
        f"--advertise-client-urls={clients}",
        f"--listen-peer-urls={peers}",
        f"--initial-advertise-peer-urls={peers}",
        f"--initial-cluster=default={peers}",
    ]
    return Process(command, port, folder)


def _kubeconfig(port, token):
    cluster = {"server": f"https://127.0.0.1:{port}", "certificate-authority": "apiserver.crt"}
    context = {"cluster": "local", "user": "tester", "namespace": "hyans"}
    return yaml.safe_dump(
        {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "local", "cluster": cluster}],
            "users": [{"name": "tester", "user": {"token": token}}],
            "contexts": [{"name": "tests", "context": context}],
            "current-context": "tests",
        }
    )
