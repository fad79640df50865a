"""All browser tests run on one event loop, so that they can share a Playwright and a Chromium."""

import pytest
import pytest_asyncio

SESSION_LOOP_MARK = pytest.mark.asyncio(loop_scope="session")
async_fixture = pytest_asyncio.fixture(loop_scope="session")
