"""Back-pressure: bounds on the work, the bytes and the requests that the server holds at once."""

from service.api.problems import ProblemError

LARGE_REQUESTS_SHARE = 0.75
LARGE_WORK_SHARE = 0.94  # What is left still holds some 140 abstracts.


class Capacity:
    """A bounded quantity, all but a `share` of which is kept for requests of at most `small`."""

    def __init__(self, limit: int, small: int, share: float = LARGE_REQUESTS_SHARE) -> None:
        self.limit = limit
        self.largest_request = int(limit * share)
        self.taken = 0
        self._small = small

    def check(self, amount: int, already_held: int = 0) -> None:
        """Refuses a request that has no room to take `amount` more."""
        is_small = already_held + amount <= self._small
        if self.taken + amount > (self.limit if is_small else self.largest_request):
            raise ProblemError("queue_full")

    def take(self, amount: int) -> None:
        self.taken += amount

    def release(self, amount: int) -> None:
        self.taken -= amount
