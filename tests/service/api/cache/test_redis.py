"""A real Redis, in good health and in bad."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import redis

from tests.needs import needs_program
from tests.servers import free_port, hyans_server, redis_server, wait_until
from tests.service.api.calls import BATCH, RECORD, SINGLE, THESAURUS, fresh, wait_for_metric

ERRORS = "hyans_redis_errors_total"
WRITABLE = "hyans_redis_writable"
PASSWORD = "open/sesame"
IN_URL = "open%2Fsesame"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """Wants a password, and speaks TLS on a second port."""
    folder = tmp_path_factory.mktemp("tls")
    key, certificate, tls_port = folder / "key.pem", folder / "certificate.pem", free_port()
    command = [needs_program("openssl"), "req", "-x509", "-nodes", "-days", "1"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-subj", "/CN=redis"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    flags = ["--requirepass", PASSWORD, "--tls-port", tls_port, "--tls-auth-clients", "no"]
    with redis_server(*flags, "--tls-cert-file", certificate, "--tls-key-file", key) as store:
        store.tls_url = f"rediss://:{IN_URL}@127.0.0.1:{tls_port}/0?ssl_ca_certs={certificate}"
        with redis.Redis("127.0.0.1", store.port, password=PASSWORD) as store.client:
            yield store


@pytest.fixture(scope="module")
def replica(store):
    url = f"redis://:{IN_URL}@127.0.0.1:{store.port}/0"
    with hyans_server("--redis-url", url, cache_ttl_seconds=600) as server:
        yield server


@pytest.fixture(autouse=True)
def empty_and_connected(store, replica):
    wait_for_metric(replica, "hyans_redis_up", 1)
    store.client.flushall()


def post(server, record):
    response = server.client.post(SINGLE, json=record)
    assert (response.status_code, response.json()["id"]) == (200, record["id"])
    return response


def stored_keys(store, count):
    wait_until(lambda: store.client.dbsize() == count, f"{count} keys in Redis")
    return store.client.keys()


def wait_for_caching(server):
    record = fresh()
    wait_until(lambda: post(server, record).headers["x-cache"] == "hit", "caching to resume")


@contextmanager
def traffic(server):
    """Four clients, every one of whose requests must be answered."""

    def keep_posting():
        while not done.wait(0.01):
            post(server, fresh())

    done = threading.Event()
    with ThreadPoolExecutor(4) as pool:
        clients = [pool.submit(keep_posting) for _ in range(4)]
        try:
            yield
        finally:
            done.set()
    for client in clients:
        client.result()


def test_replicas_share_results_over_tls_and_log_no_password(store, replica):
    first = post(replica, record := fresh())
    (key,) = stored_keys(store, 1)
    assert 0 < store.client.ttl(key) <= 600
    with hyans_server(redis_url=store.tls_url, log_level="debug") as other:
        wait_for_caching(other)
        second = post(other, record)
        assert (second.headers["x-cache"], second.content) == ("hit", first.content)
        assert "sesame" not in other.log() + replica.log()


def test_replicas_share_subjects_only_if_their_thesauri_have_the_same_content(store, tmp_path):
    url = f"redis://:{IN_URL}@127.0.0.1:{store.port}/0"
    edited = tmp_path / THESAURUS.name
    edited.write_text(THESAURUS.read_text().replace("/topics/", "/edited/"))
    body = RECORD | {"options": {"thesaurus": "topics", "min_score": 0}}
    responses = []
    for path in (THESAURUS, edited, THESAURUS):
        with hyans_server(redis_url=url, thesaurus=f"topics={path}") as server:
            responses.append(post(server, body))
            server.stop()  # Lets it save the result.
    assert [response.headers["x-cache"] for response in responses] == ["miss", "miss", "hit"]
    assert "/edited/" in responses[1].json()["subjects"][0]["uri"]


def test_a_batch_is_looked_up_with_one_command(store, replica):
    batch = {"records": [fresh() for _ in range(20)]}
    replica.client.post(BATCH, json=batch)
    keys = stored_keys(store, 20)
    with store.client.monitor() as monitor:
        assert replica.client.post(BATCH, json=batch).headers["x-cache"] == "hit"
        lookup = next(seen for seen in monitor.listen() if len(seen["command"]) > 64)
    assert sorted(lookup["command"].encode().split()) == [b"MGET", *sorted(keys)]


def test_garbage_is_a_miss_and_is_written_over(store, replica):
    batch = {"records": [fresh() for _ in range(7)]}
    expected = replica.client.post(BATCH, json=batch).json()
    keys = stored_keys(store, 7)
    sound = store.client.get(keys[0])
    garbage = [sound[:-9], sound, b"", b"\xff\xfe", b"[]", b'{"status": "ok", "warnings": []}']
    store.client.mset(dict(zip(keys, garbage, strict=False)))
    store.client.delete(keys[6])
    store.client.lpush(keys[6], "a list")
    before = replica.metric(ERRORS, kind="unreadable")
    with traffic(replica):
        responses = [replica.client.post(BATCH, json=batch) for _ in range(2)]
    assert [response.headers["x-cache"] for response in responses] == ["miss", "hit"]
    assert [result["status"] for result in responses[0].json()["results"]] == ["ok"] * 7
    assert [r["id"] for r in responses[1].json()["results"]] == [
        r["id"] for r in expected["results"]
    ]
    assert replica.metric(ERRORS, kind="unreadable") == before + 6


def test_a_full_redis_is_still_read(store, replica):
    post(replica, known := fresh())
    stored_keys(store, 1)
    before = replica.metric(ERRORS, kind="unavailable")
    store.client.config_set("maxmemory", 1)
    post(replica, fresh())
    assert post(replica, known).headers["x-cache"] == "hit"
    wait_for_metric(replica, WRITABLE, 0)
    wait_until(lambda: "it is full" in replica.log(), "the cause in the log")
    store.client.config_set("maxmemory", 0)
    wait_for_metric(replica, WRITABLE, 1)  # With no request to find it out.
    assert replica.metric(ERRORS, kind="unavailable") > before
    assert store.client.dbsize() == 1


def test_after_a_failover_the_connection_is_renewed(store, replica):
    def connections():
        return store.client.info("stats")["total_connections_received"]

    before = connections()
    with redis_server() as new_primary:
        store.client.execute_command("REPLICAOF", "127.0.0.1", new_primary.port)
        try:
            post(replica, fresh())
            wait_for_metric(replica, WRITABLE, 0)
            wait_until(lambda: "read-only replica" in replica.log(), "the cause in the log")
        finally:
            store.client.execute_command("REPLICAOF", "NO", "ONE")
    wait_for_caching(replica)
    wait_for_metric(replica, WRITABLE, 1)
    assert connections() > before


@pytest.mark.parametrize("has_slots", [True, False])
def test_cluster_mode_is_refused_by_name(has_slots):
    with redis_server("--cluster-enabled", "yes", "--cluster-port", free_port()) as cluster:
        if has_slots:
            with redis.Redis("127.0.0.1", cluster.port) as client:
                client.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
                wait_until(lambda: client.cluster("INFO")["cluster_state"] == "ok", "the cluster")
        with hyans_server(redis_url=cluster.url) as server:
            assert server.client.post(BATCH, json={"records": [fresh(), fresh()]}).is_success
            wait_until(lambda: server.metric(ERRORS, kind="unavailable") > 1, "a second try")
            assert server.metric("hyans_redis_up") == 0
            assert server.log().count("cluster mode, which hyans does not support") == 1


@pytest.mark.parametrize(("harm", "cure"), [("freeze", "thaw"), ("kill", "start")])
def test_an_outage_under_traffic_fails_no_request_and_caching_resumes(store, replica, harm, cure):
    before = replica.metric(ERRORS, kind="unavailable")
    with traffic(replica):
        wait_for_caching(replica)
        getattr(store, harm)()
        wait_for_metric(replica, "hyans_redis_up", 0)
        assert post(replica, fresh()).headers["x-cache"] == "miss"
        assert replica.client.get("/health/ready").is_success
        getattr(store, cure)()
        wait_for_caching(replica)
    assert replica.metric(ERRORS, kind="unavailable") > before
    assert replica.metric("hyans_redis_up") == 1


def test_a_server_that_redis_turns_away_starts_and_says_why(store):
    with hyans_server(redis_url=f"redis://:not-sesame@127.0.0.1:{store.port}") as server:
        post(server, fresh())
        wait_until(lambda: "AuthenticationError" in server.log(), "the cause in the log")
        assert "sesame" not in server.log()
        assert server.metric("hyans_redis_up") == 0
