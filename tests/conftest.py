import gc
import os

import pytest
import structlog
from hypothesis import settings

# gRPC's fork handlers can crash a child that is only about to exec, as pexpect's are.
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
# Hundreds of processes start, and each would compile our source anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(50_000)  # Imports allocate many objects, and little garbage.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# In-process services log through `logging`, where pytest and `ErrorLogs` see their entries.
structlog.configure(
    [structlog.stdlib.render_to_log_kwargs], logger_factory=structlog.stdlib.LoggerFactory()
)

pytest.register_assert_rewrite("tests.support")
pytest_plugins = ["tests.support.fixtures", "tests.support.scheduling"]

os.environ["LC_ALL"] = "C.UTF-8"  # The locale selects the terminal client's language.

# The developer's own settings must not reach the services under test.
for name in list(os.environ):
    if name.startswith("GOLDTOWER_") and name != "GOLDTOWER_REDIS_URL":
        del os.environ[name]


def pytest_collection_finish():
    gc.freeze()  # Otherwise each full collection walks every library that any test imports.
