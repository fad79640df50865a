import asyncio
import json
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from tests.browser.bundle import build_bundle
from tests.browser.loop import SESSION_LOOP_MARK, async_fixture
from tests.browser.positions import start_match_at_position
from tests.browser.user import DESKTOP, INSECURE_HOST, User
from tests.support.fixtures import connect_client, start_deployment
from tests.support.programs import CHROMIUMS, find_program
from tests.support.waiting import TIMEOUT_SECONDS


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent and pytest_asyncio.is_async_test(item):
            item.add_marker(SESSION_LOOP_MARK, append=False)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium():
    found = find_program(*CHROMIUMS)
    async with async_playwright() as playwright:
        arguments = ["--disable-gpu", f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1"]
        browser = await playwright.chromium.launch(executable_path=found, args=arguments)
        yield browser
        await browser.close()


@async_fixture
async def connect():
    async with AsyncExitStack() as stack:
        yield partial(connect_client, stack)


@async_fixture
async def isolated_deployment(tmp_path, store_kind, chromium):
    async with AsyncExitStack() as stack:
        yield await start_deployment(stack, tmp_path, store_kind)
        for context in chromium.contexts:  # First, or an open page would log a failed reconnect.
            await context.close()


@pytest.fixture(scope="session")
def bundle_variables(tmp_path_factory):
    return build_bundle(tmp_path_factory.mktemp("bundle"))


@pytest.fixture(scope="session")
def bundled_gateway(shared_deployment, bundle_variables):
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(shared_deployment.start_web(shared_deployment.address, bundle_variables))


@pytest.fixture(scope="module")
def notifying_gateway(notifying_deployment, bundle_variables):
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(
            notifying_deployment.start_web(
                notifying_deployment.address, bundle_variables, log_level="debug"
            )
        )


@async_fixture
async def open_page(chromium, bundled_gateway):
    """A factory of pages in new profiles. A console error or cross-origin load fails the test."""
    users = []

    async def open_page(
        route="",
        *,
        client=None,
        pace="instant",
        muted=True,
        at=bundled_gateway,
        beside=None,
        **options,
    ):
        origin = f"http://{at.address}"
        if beside:
            context = beside.page.context
        else:
            defaults = {"viewport": DESKTOP, "locale": "en-GB", "reduced_motion": "reduce"}
            defaults["device_scale_factor"] = 0.5  # The same layout, with less to paint.
            session = client and _serialize_session(client.session)
            state = _build_local_storage(origin, pace=pace, muted=muted, session=session)
            context = await chromium.new_context(storage_state=state, **(defaults | options))
            context.set_default_timeout(TIMEOUT_SECONDS * 1000)
        users.append(User(await context.new_page(), origin))
        return await users[-1].open(route)

    yield open_page
    for context in chromium.contexts:
        await context.close()
    for user in users:
        assert not user.errors
        assert all(each.startswith(f"{user.origin}/") for each in user.addresses)
        assert not any("?" in each or "eyJ" in each for each in user.addresses)


@pytest.fixture
def open_table(open_page, shared_deployment, connect):
    """A factory of pages at seat 0 of a position, with `rivals` and `set_position` attributes."""

    async def open_table(table, **options):
        match_id, (own_client, *rivals) = await start_match_at_position(
            table, shared_deployment, connect
        )
        user = await open_page(f"match/{match_id}", client=own_client, **options)

        async def set_position(table):
            await user.page.locator(".brand").click()
            await user.page.locator(".start a").wait_for()
            shared_deployment.set_match_state(match_id, table.game)
            await user.page.locator(".start a").click()

        user.rivals, user.set_position = rivals, set_position
        await user.page.locator(".match").wait_for()
        return user

    return open_table


def _serialize_session(session):
    player = {field: getattr(session.player, field) for field in ("id", "name", "guest", "bot")}
    tokens = {field: getattr(session, field) for field in ("access_token", "refresh_token")}
    return {"player": player, **tokens}


def _build_local_storage(origin, **values):
    stored = [{"name": f"goldtower.{key}", "value": json.dumps(values[key])} for key in values]
    return {"origins": [{"origin": origin, "localStorage": stored}]}
