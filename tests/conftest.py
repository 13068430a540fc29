import os

from hypothesis import HealthCheck, settings

# A crash must fail a test, and not pass for a refusal of bad input.
os.environ["MECHSOLVE_DEBUG"] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
