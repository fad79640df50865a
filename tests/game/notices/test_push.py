"""Web Push, against a service on loopback that decrypts each message."""

import pytest

from goldtower_backend.notices import Channel
from goldtower_backend.notices.keys import Keys
from goldtower_game.admin.moderation import set_banned
from goldtower_game.sql.database import Database
from tests.support.correspondence import (
    YOUR_TURN,
    create_accounts,
    play_turn,
    start_match_with_turn,
    wait_for_notice,
)
from tests.support.players import PASSWORD, create_account_client
from tests.support.waiting import assert_rpc_error, wait_until


async def wait_until_delivered(deployment, client, channel="push"):
    await wait_until(lambda: client.session.player.id not in deployment.list_deliveries(channel))


async def start_pushed_turn(deployment, client, rival):
    """Start a match with `client` to act, wait for its pushes, and return the match id."""
    match_id = await start_match_with_turn(client, rival)
    await wait_for_notice(client, YOUR_TURN, match_id)
    await wait_until_delivered(deployment, client)
    return match_id


def list_push_titles(browser, match_id):
    """Return the titles pushed for `match_id`, without the timing-dependent start notice."""
    all_titles = [each["title"] for each in browser.messages if each["tag"] == match_id]
    return [title for title in all_titles if title != "Your match has begun"]


async def test_turn_gets_one_push_and_one_reminder_per_subscription(notifying_deployment, connect):
    player, rival = await create_accounts(notifying_deployment, connect)
    english, japanese = (
        notifying_deployment.push.create_subscriber(),
        notifying_deployment.push.create_subscriber(),
    )
    assert not (await player.delivery()).push_endpoints
    await english.subscribe(player)
    delivery = await japanese.subscribe(player, "ja-JP")
    assert set(delivery.push_endpoints) == {english.endpoint, japanese.endpoint}

    match_id = await start_pushed_turn(notifying_deployment, player, rival)
    message = english.messages[-1]
    assert 60 * 60 < message.pop("ttl") <= 14 * 288
    assert message.pop("body").startswith(f"Against “{rival.session.player.name}”. You have 6")
    assert message == {
        "title": "Your turn",
        "tag": match_id,
        "path": f"#/match/{match_id}",
        "player_id": player.session.player.id,
        "key": delivery.push_key,
    }
    assert japanese.messages[-1]["title"] == "あなたの番です"

    notifying_deployment.mark_due(match_id)
    notifying_deployment.set_time_left(match_id, 900_000)
    await wait_until(lambda: len(list_push_titles(english, match_id)) > 1)
    await rival.resign(match_id)
    await wait_until(lambda: len(list_push_titles(english, match_id)) > 2)
    assert list_push_titles(english, match_id) == [
        "Your turn",
        "Your time is short",
        "Your match has ended",
    ]
    assert english.messages[-1]["body"].endswith("Your place: 1 of 2.")


async def test_failed_push_is_retried_unless_the_turn_was_played(notifying_deployment, connect):
    player, rival = await create_accounts(notifying_deployment, connect)
    failing, working = (
        notifying_deployment.push.create_subscriber(),
        notifying_deployment.push.create_subscriber(),
    )
    failing.status = 503
    for browser in (working, failing):
        await browser.subscribe(player)
    played, waiting = [await start_match_with_turn(player, rival) for _ in range(2)]
    await wait_until(
        lambda: list_push_titles(working, played) and list_push_titles(working, waiting)
    )
    await play_turn(player, played)

    failing.status = 201
    await wait_until_delivered(notifying_deployment, player)
    assert (list_push_titles(failing, played), list_push_titles(failing, waiting)) == (
        [],
        ["Your turn"],
    )
    assert list_push_titles(working, waiting) == ["Your turn"]


async def test_refused_credentials_and_throttling_are_retried(notifying_deployment, connect):
    player, rival = await create_accounts(notifying_deployment, connect)
    browsers = {status: notifying_deployment.push.create_subscriber() for status in (401, 403, 406)}
    for status, browser in browsers.items():
        browser.status = status
        await browser.subscribe(player)
    match_id = await start_match_with_turn(player, rival)
    await wait_until(lambda: all(each.attempts for each in browsers.values()))
    for browser in browsers.values():
        browser.status = 201
    await wait_until(lambda: all(list_push_titles(each, match_id) for each in browsers.values()))


async def test_retry_after_delays_the_next_attempt(notifying_deployment, connect):
    player, rival = await create_accounts(notifying_deployment, connect)
    browser = notifying_deployment.push.create_subscriber()
    browser.status, browser.reply_headers = 429, {"Retry-After": "1800"}
    await browser.subscribe(player)
    await start_match_with_turn(player, rival)
    async with notifying_deployment.create_store() as store:
        _, retry_times = Keys(store).get_outbox_keys(Channel.PUSH)
    # Without the header, the backoff never exceeds five minutes.
    expected_ms = (notifying_deployment.redis.time()[0] + 1700) * 1000
    await wait_until(
        lambda: (
            (notifying_deployment.redis.zscore(retry_times, player.session.player.id) or 0)
            > expected_ms
        )
    )


async def test_push_service_cannot_read_a_rooms_code(notifying_deployment, connect):
    player, host = await create_accounts(notifying_deployment, connect)
    await (browser := notifying_deployment.push.create_subscriber()).subscribe(player)
    room = await host.create_room(2, turn_days=3, invite=[player.session.player.name])
    await wait_until(lambda: list_push_titles(browser, room.code))
    assert room.code not in browser.plain_headers


@pytest.mark.parametrize(
    ("status", "stays"), [(404, False), (410, False), (400, True), (307, True)]
)
async def test_gone_subscription_is_deleted_and_redirects_are_not_followed(
    notifying_deployment, connect, status, stays
):
    player, rival = await create_accounts(notifying_deployment, connect)
    browser, elsewhere = (
        notifying_deployment.push.create_subscriber(),
        notifying_deployment.push.create_subscriber(),
    )
    browser.status, browser.reply_headers = status, {"Location": elsewhere.endpoint}
    await browser.subscribe(player)
    await start_pushed_turn(notifying_deployment, player, rival)
    assert (bool(browser.attempts), elsewhere.attempts) == (True, 0)
    assert bool((await player.delivery()).push_endpoints) == stays


async def sign_out_here(deployment, connect, client, browser):
    await (await connect(deployment.address)).unsubscribe_from_push(browser.endpoint)


async def sign_in_as_another(deployment, connect, client, browser):
    await browser.subscribe(*await create_accounts(deployment, connect, 1))


async def sign_out_everywhere(deployment, connect, client, browser):
    name = client.session.player.name
    await client.sign_out_everywhere()
    await client.sign_in(name, PASSWORD)


async def change_the_password(deployment, connect, client, browser):
    await client.change_password(PASSWORD, "another password")


async def recover_account(deployment, connect, client, browser):
    code = await client.new_recovery_code(PASSWORD)
    await client.recover_account(client.session.player.name, code, "another password")


async def unsubscribe_all(deployment, connect, client, browser):
    await client.unsubscribe_from_push()


@pytest.mark.parametrize(
    "end",
    [
        sign_out_here,
        sign_in_as_another,
        sign_out_everywhere,
        change_the_password,
        recover_account,
        unsubscribe_all,
    ],
)
async def test_no_push_follows_the_end_of_a_session(notifying_deployment, connect, end):
    player, (rival,) = (
        await create_account_client(connect, notifying_deployment),
        await create_accounts(notifying_deployment, connect, 1),
    )
    await (browser := notifying_deployment.push.create_subscriber()).subscribe(player)
    await end(notifying_deployment, connect, player, browser)
    await start_pushed_turn(notifying_deployment, player, rival)
    assert (browser.attempts, list((await player.delivery()).push_endpoints)) == (0, [])


async def test_banned_player_gets_no_match_end_push(notifying_deployment, connect):
    player, rival = await create_accounts(notifying_deployment, connect)
    await (browser := notifying_deployment.push.create_subscriber()).subscribe(player)
    match_id = await start_pushed_turn(notifying_deployment, player, rival)
    store, database = (
        notifying_deployment.create_store(),
        Database(notifying_deployment.database_url),
    )
    await set_banned(store, database, player.session.player.id, banned=True, only_id=True)
    await store.close()
    database.close()
    await wait_until(lambda: -1 not in notifying_deployment.read_match_ttls(match_id))
    await wait_until_delivered(notifying_deployment, player)
    assert list_push_titles(browser, match_id) == ["Your turn"]


async def test_account_keeps_its_ten_newest_subscriptions(notifying_deployment, connect):
    (player,) = await create_accounts(notifying_deployment, connect, 1)
    for _ in range(11):
        delivery = await (last := notifying_deployment.push.create_subscriber()).subscribe(player)
    assert (len(delivery.push_endpoints), last.endpoint in delivery.push_endpoints) == (10, True)


async def test_invalid_push_subscription_is_rejected(
    notifying_deployment, shared_deployment, connect
):
    (player,), browser = (
        await create_accounts(notifying_deployment, connect, 1),
        notifying_deployment.push.create_subscriber(),
    )
    good = {"endpoint": browser.endpoint, "p256dh": browser.p256dh, "auth": browser.auth}
    for bad in (
        {"endpoint": browser.endpoint.replace("https", "http")},
        {"endpoint": notifying_deployment.mail.url.replace("smtp", "https") + "/push"},
        {"p256dh": "A" * 87},
        {"auth": "short"},
        {"language": "xx"},
    ):
        async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST"):
            await player.subscribe_to_push(**good | bad)
    assert not (await player.delivery()).push_endpoints

    async with assert_rpc_error("PERMISSION_DENIED", "ACCOUNTS_ONLY"):
        await browser.subscribe(await connect(notifying_deployment.address))
    async with assert_rpc_error("FAILED_PRECONDITION", "NOT_OFFERED"):
        await browser.subscribe(*await create_accounts(shared_deployment, connect, 1))
