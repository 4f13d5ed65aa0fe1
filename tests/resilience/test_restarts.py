"""Two replicas that share Redis, behind nginx."""

import pytest
from redis import Redis

from tests.resilience.load import ask, steady_traffic
from tests.resilience.nginx import nginx_server
from tests.servers import hyans_server, redis_server, wait_until


@pytest.fixture(scope="module")
def redis():
    with redis_server() as server:
        yield server


@pytest.fixture(scope="module")
def pair(redis):
    with (
        hyans_server(redis_url=redis.url, drain_seconds=2) as first,
        hyans_server(redis_url=redis.url, drain_seconds=2) as second,
    ):
        yield first, second


@pytest.fixture
def replicas(pair):
    for replica in pair:
        if replica.process.poll() is not None:
            replica.start()
    return pair


def await_traffic(replica):
    def served():
        return replica.metric("hyans_requests_total", route="/keyphrases", status="200")

    before = served()
    wait_until(lambda: served() >= before + 10, "requests to reach the replica", seconds=20)


def test_what_one_replica_computed_is_a_hit_on_the_other(redis, replicas):
    first, second = replicas
    with Redis.from_url(redis.url) as cache:
        cache.flushall()
        computed = ask(first.port, -1)
        wait_until(cache.dbsize, "the result to be stored")
    cached = ask(second.port, -1)
    assert (computed.headers["X-Cache"], cached.headers["X-Cache"]) == ("miss", "hit")
    assert cached.json() == computed.json()


def test_restarting_them_in_turn_fails_no_request(replicas, tmp_path):
    with nginx_server(tmp_path, replicas) as nginx, steady_traffic(nginx.port) as statuses:
        for replica in replicas:
            await_traffic(replica)
            assert replica.stop() == 0
            replica.start()
            await_traffic(replica)
    assert set(statuses) == {200}


def test_the_drain_covers_a_balancer_that_never_retries(replicas, tmp_path):
    """As in Kubernetes, where traffic still arrives for a moment after SIGTERM."""
    leaving, staying = replicas
    with (
        nginx_server(tmp_path, replicas, retries=False) as nginx,
        steady_traffic(nginx.port) as statuses,
    ):
        await_traffic(leaving)
        leaving.process.terminate()
        wait_until(lambda: not leaving.is_ready(), "readiness to fail")
        nginx.withdraw(leaving)
        assert leaving.process.wait(60) == 0
        await_traffic(staying)
    assert set(statuses) == {200}
