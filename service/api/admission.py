"""Back-pressure: how much work and how many bytes the server holds at once."""

from prometheus_client import Gauge

from service.api.problems import Refusal

LARGE_REQUESTS_SHARE = 0.75


class Allowance:
    """A bounded quantity, the last quarter of which is kept for small requests."""

    def __init__(self, limit: int, small: int, gauge: Gauge) -> None:
        self._taken = 0
        self.largest_request = int(limit * LARGE_REQUESTS_SHARE)
        self._limit = limit
        self._small = small
        gauge.set_function(lambda: self._taken)

    def check(self, amount: int, already_held: int = 0) -> None:
        """Refuses a request that has no room to take `amount` more."""
        is_small = already_held + amount <= self._small
        if self._taken + amount > (self._limit if is_small else self.largest_request):
            raise Refusal("queue_full")

    def take(self, amount: int) -> None:
        self._taken += amount

    def release(self, amount: int) -> None:
        self._taken -= amount
