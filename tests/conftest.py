"""Settings that must hold before any test imports a library."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
