"""The two ways in which the literature turns matches into scores."""

from enum import StrEnum


class Protocol(StrEnum):
    """They differ in three places, all in `model.evaluation.metrics`."""

    CHAN = "chan"  # Chan et al. 2019
    MENG = "meng"  # Meng et al. 2017
