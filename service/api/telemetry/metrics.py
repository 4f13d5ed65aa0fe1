"""The Prometheus metrics. Every label takes its values from a fixed list."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import get_args

import prometheus_client
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info, ProcessCollector

from service.engine.results import Result, WarningCode

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
RECORD_ROUTES = (
    "/keyphrases",
    "/keyphrases/batch",
    "/v1/projects/{project_id}/suggest",
    "/v1/projects/{project_id}/suggest-batch",
)
REJECTION_REASONS = (
    "invalid_json",
    "bad_request",
    "unauthorized",
    "body_too_large",
    "too_many_records",
    "record_too_long",
    "too_much_work",
    "unsupported_media_type",
    "invalid_request",
    "no_text",
    "queue_full",
    "not_ready",
    "deadline_exceeded",
)

prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
REGISTRY = CollectorRegistry()
ProcessCollector(namespace="hyans", registry=REGISTRY)


def _counter(name: str, meaning: str, **labels: Iterable[str]) -> Counter:
    """Each series starts at 0, since `rate()` misses the first event of one that appears late."""
    counter = Counter(name, meaning, list(labels), registry=REGISTRY)
    for values in product(*labels.values()):
        counter.labels(*values)
    return counter


def _histogram(name: str, meaning: str, buckets: Sequence[float], *labels: str) -> Histogram:
    return Histogram(name, meaning, labels, buckets=buckets, registry=REGISTRY)


def _gauge(name: str, meaning: str, *labels: str) -> Gauge:
    return Gauge(name, meaning, labels, registry=REGISTRY)


REQUESTS = _counter(
    "hyans_requests_total",
    "HTTP requests. Unknown paths have the route 'other'; 499 means that the client left.",
    route=RECORD_ROUTES,
    status=("200", "429", "500", "503", "504"),
)
REQUEST_SECONDS = _histogram(
    "hyans_request_seconds", "Time from a request's headers to its response.", SECONDS, "route"
)
REJECTIONS = _counter(
    "hyans_rejections_total", "Refused requests, by problem code.", reason=REJECTION_REASONS
)

QUEUE_SECONDS = _histogram("hyans_queue_seconds", "Time a record waited for its batch.", SECONDS)
COMPUTE_SECONDS = _histogram("hyans_compute_seconds", "Time the model took for a batch.", SECONDS)
BATCH_SIZE = _histogram("hyans_batch_size", "Records in a batch.", (1, 2, 4, 8, 16, 32, 64, 128))
QUEUE_DEPTH = _gauge("hyans_queue_depth", "Records waiting for a batch.")
WORK_IN_FLIGHT = _gauge("hyans_work_in_flight", "Admitted work; an abstract is about 5.")
WORK_LIMIT = _gauge("hyans_work_limit", "The most work that is admitted at once.")
BYTES_IN_FLIGHT = _gauge("hyans_bytes_in_flight", "Bytes of requests, and of answers not yet sent.")
CONNECTIONS = _gauge("hyans_connections", "Open connections.")
CONNECTIONS_DROPPED = _counter(
    "hyans_connections_dropped_total",
    "Connections that the server cut: 'idle' had sent no whole request, 'stalled' had stopped "
    "reading its answer, and 'evicted' made room for a new one.",
    reason=("idle", "stalled", "evicted"),
)
LOG_LINES_DROPPED = Counter(
    "hyans_log_lines_dropped_total", "Log lines that stderr did not take.", registry=REGISTRY
)
WORKER_UP = _gauge("hyans_worker_up", "0 when the inference worker is dead or stuck, else 1.")

CACHE_LOOKUPS = _counter(
    "hyans_cache_lookups_total",
    "Records by where their result came from: 'hit' a cache, 'shared' an identical record "
    "in flight, 'miss' a computation of their own.",
    outcome=("hit", "shared", "miss"),
)
CACHE_BYTES = _gauge("hyans_cache_bytes", "Size of the in-process cache.")
REDIS_ERRORS = _counter(
    "hyans_redis_errors_total",
    "Failed calls to Redis, and stored values that were unreadable.",
    kind=("unavailable", "unreadable"),
)
# These two are registered only by a server that has a Redis URL.
REDIS_UP = Gauge("hyans_redis_up", "1 while Redis answers; absent without one.", registry=None)
REDIS_WRITABLE = Gauge(
    "hyans_redis_writable",
    "0 while Redis refuses writes, as when full or read-only.",
    registry=None,
)

RECORDS = _counter("hyans_records_total", "Results sent.", status=("ok", "skipped", "error"))
WARNINGS = _counter("hyans_warnings_total", "Warnings in results sent.", code=get_args(WarningCode))
PHRASES = _histogram(
    "hyans_phrases_per_record",
    "Phrases in a result that the model computed.",
    (0, 1, 2, 3, 5, 7, 10, 20, 50, 100),
    "kind",
)
PHRASES_BY_KIND = {kind: PHRASES.labels(kind) for kind in ("present", "absent")}
MODEL = Info("hyans_model", "Labels: model, variant, device, version.", registry=REGISTRY)


def count_phrases(result: Result) -> None:
    kinds: list[str] = [phrase["kind"] for phrase in result["keyphrases"]]
    for kind, histogram in PHRASES_BY_KIND.items():
        histogram.observe(kinds.count(kind))
