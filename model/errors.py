"""The root of every error that a user can cause and mend."""


class HyansError(Exception):
    """A failure whose message names the culprit, fit to be shown without a traceback."""
