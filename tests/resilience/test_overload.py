"""Ten times the work that the server admits."""

from collections import Counter

from tests.resilience.load import OPTIONS, ask, assert_back_to_normal, in_parallel
from tests.servers import hyans_server

RECORDS_ADMITTED = 8
REQUESTS = 480


def test_the_excess_is_told_to_retry_and_service_returns_to_normal():
    def send(number):
        is_batch = number % 4 == 0
        return ask(server.port, number, *([number + REQUESTS] if is_batch else []))

    work = RECORDS_ADMITTED * OPTIONS["beam_width"]
    with hyans_server(max_work_in_flight=work, max_windows=1) as server:
        answers = in_parallel(send, range(REQUESTS), clients=10 * RECORDS_ADMITTED)
        statuses = Counter(answer.status for answer in answers)
        refusals = [answer for answer in answers if answer.status == 429]

        assert statuses.keys() == {200, 429}
        assert statuses[200] >= RECORDS_ADMITTED
        assert {answer.json()["code"] for answer in refusals} == {"queue_full"}
        assert all(int(answer.headers["Retry-After"]) >= 1 for answer in refusals)
        assert server.metric("hyans_rejections_total", reason="queue_full") == len(refusals)
        assert_back_to_normal(server)
