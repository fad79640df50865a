"""Mail, against a real SMTP server on loopback."""

import asyncio
import secrets
import ssl
from urllib.parse import quote

import pytest
import sqlalchemy as sa
from aiosmtpd.smtp import AuthResult

from goldtower_game.sql.database import Database
from goldtower_game.sql.schema import (
    MAIL_ADDRESS_CHANGES,
    MAIL_ADDRESSES,
    PENDING_MAIL_ADDRESSES,
    PUSH_SUBSCRIPTIONS,
)
from tests.support.certificates import generate_certificate
from tests.support.commands import run_cli
from tests.support.correspondence import (
    YOUR_TURN,
    create_accounts,
    play_turn,
    start_match_with_turn,
    wait_for_notice,
)
from tests.support.keyboards import to_full_width
from tests.support.mail import (
    MailServer,
    create_account_with_address,
    extract_links,
    generate_mail_address,
)
from tests.support.notifying import (
    PUBLIC_URL,
    run_notice_receivers,
    start_game_and_notifier,
    start_notifier,
)
from tests.support.players import PASSWORD, create_account_client
from tests.support.postgres import migrate_database
from tests.support.waiting import assert_rpc_error, wait_until


def extract_match_ids(mail):
    return [link.rpartition("/")[2] for link in extract_links(mail, "#/match/")]


async def wait_until_delivered(deployment, client):
    await wait_until(lambda: client.session.player.id not in deployment.list_deliveries("mail"))


async def test_unconfirmed_address_gets_only_the_confirmation_mail(notifying_deployment, connect):
    player, address = (
        await create_account_client(connect, notifying_deployment),
        generate_mail_address(),
    )
    (rival,) = await create_accounts(notifying_deployment, connect, 1)
    async with assert_rpc_error("UNAUTHENTICATED", "WRONG_PASSWORD"):
        await player.set_mail_address(address, "a wrong one")
    typed = f" {to_full_width(address.replace('example', 'EXAMPLE'))}\r\n"
    delivery = await player.set_mail_address(typed, PASSWORD, "ja")
    assert (delivery.mail_address, delivery.mail_confirmed) == (address, False)
    link = await notifying_deployment.mail.wait_for_link(address, f"{PUBLIC_URL}/#/confirm/")

    await wait_for_notice(player, YOUR_TURN, await start_match_with_turn(player, rival))
    await player.request_password_reset(address)
    await wait_until_delivered(notifying_deployment, player)
    await wait_until(lambda: not notifying_deployment.list_deliveries("reset"))
    (mail,) = notifying_deployment.mail.list_mails_to(address)
    assert mail["Subject"].endswith("メールアドレスの確認")
    assert player.session.player.name in mail.get_content()

    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_LINK"):
        await rival.confirm_mail_address(link[:-3])
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_LINK"):
        await rival.reset_password(link, "not its purpose")
    await rival.confirm_mail_address(f"<{link[:70]}\r\n{link[70:]}>")
    assert (await player.delivery()).mail_confirmed
    seen_by_rival = [await rival.profile(name=player.session.player.name), await rival.delivery()]
    assert address not in str([*seen_by_rival, *await rival.my_matches()])
    assert (
        address
        not in notifying_deployment.notifier.read_log() + notifying_deployment.games[0].read_log()
    )


async def test_link_for_an_earlier_address_is_rejected(notifying_deployment, connect):
    player, earlier = (
        await create_account_client(connect, notifying_deployment),
        generate_mail_address(),
    )
    await player.set_mail_address(earlier, PASSWORD)
    link = await notifying_deployment.mail.wait_for_link(earlier, "#/confirm/")
    await player.set_mail_address(generate_mail_address(), PASSWORD)
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_LINK"):
        await player.confirm_mail_address(link)


async def test_confirmation_recipient_can_erase_the_address(notifying_deployment, connect):
    player, address = (
        await create_account_client(connect, notifying_deployment),
        generate_mail_address(),
    )
    await player.set_mail_address(address, PASSWORD)
    await player.unsubscribe_from_mail(
        await notifying_deployment.mail.wait_for_link(address, "/unsubscribe/")
    )
    assert (await player.delivery()).mail_address == ""


async def test_invalid_addresses_are_rejected_and_confirmations_are_limited(
    notifying_deployment, shared_deployment, connect
):
    player = await create_account_client(connect, notifying_deployment)
    for bad in (
        "a",
        "a@b",
        "a@b.c\r\nBcc: c@d.e",
        "a@b.c, d@e.f",
        "名@b.c",
        "=?x?q?a?=@b.c",
        "a" * 300,
    ):
        async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST"):
            await player.set_mail_address(bad, PASSWORD)
    for _ in range(5):
        await player.set_mail_address(generate_mail_address(), PASSWORD)
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "TOO_MANY_ATTEMPTS"):
        await player.set_mail_address(generate_mail_address(), PASSWORD)
    async with assert_rpc_error("FAILED_PRECONDITION", "NOT_OFFERED"):
        await (await create_account_client(connect, shared_deployment)).set_mail_address(
            generate_mail_address(), PASSWORD
        )


async def test_mail_batches_turns_and_supports_one_click_unsubscribe(notifying_deployment, connect):
    player, address = await create_account_with_address(connect, notifying_deployment)
    (rival,) = await create_accounts(notifying_deployment, connect, 1)
    await player.set_mail_notices(False)
    later, sooner = [await start_match_with_turn(player, rival, turn_days=days) for days in (14, 7)]
    for match_id in (later, sooner):
        await wait_for_notice(player, YOUR_TURN, match_id)
    await wait_until_delivered(notifying_deployment, player)
    assert len(notifying_deployment.mail.list_mails_to(address)) == 1

    await player.set_mail_notices(True)
    notifying_deployment.set_time_left(later, 900_000)
    await notifying_deployment.mail.wait_for_link(address, "#/match/")
    await wait_until_delivered(notifying_deployment, player)
    _, mail = notifying_deployment.mail.list_mails_to(address)
    assert extract_match_ids(mail) == [later, sooner]
    assert mail["Subject"] == "Monjan Gold Tower: Your turn in 2 matches"
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    (link,) = extract_links(mail, f"{PUBLIC_URL}/unsubscribe/")
    assert f"List-Unsubscribe: <{link}>\r\n".encode() in mail.raw

    await rival.unsubscribe_from_mail(link)
    await wait_for_notice(player, YOUR_TURN, await start_match_with_turn(player, rival))
    await wait_until_delivered(notifying_deployment, player)
    delivery = await player.delivery()
    assert (len(notifying_deployment.mail.list_mails_to(address)), delivery.mail_notices) == (
        2,
        False,
    )
    assert (delivery.mail_address, delivery.mail_confirmed) == (address, True)


async def test_unsubscribe_link_for_a_replaced_address_reports_no_success(
    notifying_deployment, connect
):
    player, old_address = await create_account_with_address(connect, notifying_deployment)
    link = await notifying_deployment.mail.wait_for_link(old_address, "/unsubscribe/")
    await player.set_mail_address(address := generate_mail_address(), PASSWORD)
    await player.confirm_mail_address(
        await notifying_deployment.mail.wait_for_link(address, "#/confirm/")
    )
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_LINK", "no longer has"):
        await player.unsubscribe_from_mail(link)


async def test_relay_refusal_shows_in_status_and_is_retried(isolated_deployment, connect):
    async def read_status():
        pages = [
            f"127.0.0.1:{each.metrics_port}"
            for each in (isolated_deployment.games[0], isolated_deployment.notifier)
        ]
        return (
            await asyncio.to_thread(run_cli, isolated_deployment.directory, "status", *pages)
        ).stdout

    with run_notice_receivers(isolated_deployment):
        await start_game_and_notifier(isolated_deployment)
        player, address = await create_account_with_address(connect, isolated_deployment)
        isolated_deployment.mail.recipient_replies[address] = "554 5.7.1 Relay access denied"
        await player.request_password_reset(address)
        await wait_until(
            lambda: isolated_deployment.notifier.read_metric(
                "goldtower_delivery_failing", channel="reset"
            )
        )
        await wait_until(
            lambda: isolated_deployment.games[0].read_metric(
                "goldtower_outbox_deliveries", channel="reset"
            )
        )
        assert "reset deliveries are failing" in await read_status()
        assert "554 5.7.1" in isolated_deployment.notifier.read_log()

        isolated_deployment.mail.recipient_replies.clear()
        await isolated_deployment.mail.wait_for_link(address, "#/reset/")
        await wait_until(
            lambda: not isolated_deployment.notifier.read_metric("goldtower_delivery_failing")
        )


@pytest.mark.parametrize(
    ("reply", "outcome", "expiry_seconds"),
    [("450 4.1.2 Domain not found", "deferred", 180), ("550 Refused", "failed", 24 * 3600)],
)
async def test_undeliverable_confirmation_expires(
    notifying_deployment, connect, reply, outcome, expiry_seconds
):
    def count_attempts():
        return notifying_deployment.notifier.read_metric(
            "goldtower_deliveries_total", outcome=outcome
        )

    player, address = (
        await create_account_client(connect, notifying_deployment),
        generate_mail_address(),
    )
    notifying_deployment.mail.recipient_replies[address], attempts = reply, count_attempts()
    await player.set_mail_address(address, PASSWORD)
    await wait_until(lambda: count_attempts() > attempts)
    assert notifying_deployment.list_deliveries("confirm")
    notifying_deployment.age_deliveries("confirm", expiry_seconds)
    await wait_until(lambda: not notifying_deployment.list_deliveries("confirm"))
    assert not notifying_deployment.mail.list_mails_to(address)


async def test_only_open_turns_are_mailed_after_an_outage_and_a_crash(
    isolated_deployment, connect, postgres
):
    isolated_deployment.database_url = migrate_database(postgres.create_database())
    with run_notice_receivers(isolated_deployment):
        await start_game_and_notifier(isolated_deployment)
        player, address = await create_account_with_address(connect, isolated_deployment)
        (rival,) = await create_accounts(isolated_deployment, connect, 1)
        isolated_deployment.mail.stop()
        waiting, played = [await start_match_with_turn(player, rival) for _ in range(2)]
        for _ in range(5):
            await play_turn(player, waiting)
            await play_turn(rival, waiting)
        await wait_until(
            lambda: isolated_deployment.notifier.read_metric(
                "goldtower_deliveries_total", outcome="failed"
            )
        )
        await wait_until(
            lambda: isolated_deployment.games[0].read_metric(
                "goldtower_outbox_deliveries", channel="mail"
            )
        )

        isolated_deployment.mail.is_stalling = True
        isolated_deployment.mail.start()
        await wait_until(lambda: isolated_deployment.mail.attempts > 1)
        isolated_deployment.notifier.child.kill()
        await play_turn(player, played)
        isolated_deployment.mail.is_stalling = False
        await start_notifier(isolated_deployment)
        await wait_until_delivered(isolated_deployment, player)
        assert [
            extract_match_ids(mail)[:1] for mail in isolated_deployment.mail.list_mails_to(address)
        ] == [[], [waiting]]
        assert "Your turn in" not in isolated_deployment.mail.list_mails_to(address)[1]["Subject"]

        await isolated_deployment.push.create_subscriber().subscribe(player)
        await player.set_mail_address(generate_mail_address(), PASSWORD)
        await player.delete_account(PASSWORD)
        database = Database(isolated_deployment.database_url)
        for table in (
            MAIL_ADDRESSES,
            PENDING_MAIL_ADDRESSES,
            MAIL_ADDRESS_CHANGES,
            PUSH_SUBSCRIPTIONS,
        ):
            assert not await database.read(lambda sql, t=table: sql.execute(sa.select(t)).all())
        database.close()


@pytest.mark.parametrize("is_trusted", [True, False])
async def test_smtp_password_is_sent_only_with_a_trusted_certificate(
    isolated_deployment, connect, is_trusted
):
    certificate, password, given = (
        generate_certificate(isolated_deployment.directory),
        f"p@ss/{secrets.token_hex(4)}é",
        [],
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certificate)

    def sign_in(server, session, envelope, mechanism, credentials):
        given.append(credentials.password.decode())
        return AuthResult(success=True)

    with MailServer(ssl_context=context, authenticator=sign_in, auth_require_tls=False) as server:
        quoted = quote(password, safe="")
        url = server.url.replace("smtp://", f"smtps://tower:{quoted}@")
        settings = {"smtp_url": url, "public_url": PUBLIC_URL, "mail_from": "塔 <t@club.example>"}
        isolated_deployment.address = (await isolated_deployment.start_game(**settings)).address
        trust = {"SSL_CERT_FILE": certificate.chain} if is_trusted else {}
        sender = await isolated_deployment.start_notifier(trust, **settings)
        await (await create_account_client(connect, isolated_deployment)).set_mail_address(
            generate_mail_address(), PASSWORD
        )
        outcome = "sent" if is_trusted else "failed"
        await wait_until(lambda: sender.read_metric("goldtower_deliveries_total", outcome=outcome))
        assert given == [password] * is_trusted
        assert [mail["From"] for mail in server.mails] == ["塔 <t@club.example>"] * is_trusted
        assert password[5:] not in sender.read_log()
