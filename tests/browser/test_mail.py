"""The mail address on the account screen, and the links in mails."""

import secrets

import aiohttp
from playwright.async_api import expect

from tests.browser.lossy_link import LossyLink
from tests.browser.user import PHONE
from tests.support.notifying import PUBLIC_URL
from tests.support.players import PASSWORD, create_account_client
from tests.support.waiting import wait_until


def generate_address():
    return f"{secrets.token_hex(4)}@tower.example"


async def wait_for_link_route(deployment, address, part, number=1):
    return (await deployment.mail.wait_for_link(address, part, number)).removeprefix(
        f"{PUBLIC_URL}/#/"
    )


async def test_mail_address_is_confirmed_unsubscribed_and_erased(
    open_page, notifying_deployment, notifying_gateway, connect
):
    account, address = (
        await create_account_client(connect, notifying_deployment),
        generate_address(),
    )
    user = await open_page("account", client=account, at=notifying_gateway, viewport=PHONE)
    await user.submit_form("E-mail", address=address, password="not the password")
    await user.expect_text("password is wrong", ".mail .fault")
    await user.submit_form("E-mail", password=PASSWORD)
    await user.expect_text(f"{address} is not confirmed yet")
    await user.assert_accessible()
    await user.page.locator(".mail [name=password]").fill(PASSWORD)
    await user.press("Send the link again")

    route = await wait_for_link_route(notifying_deployment, address, "confirm", 2)
    reader = await open_page(route, at=notifying_gateway, viewport=PHONE)
    await reader.expect_text("Your address is confirmed.")
    assert reader.page.url == f"{reader.origin}/#/confirm"
    await reader.open(route[:-9])
    await reader.expect_text("link", "h1")
    await user.page.reload()
    await user.press("Turn mail off")
    await user.expect_text("Notices by mail are off.")

    link = notifying_deployment.mail.list_mails_to(address)[0]["List-Unsubscribe"].strip("<> ")
    link = link.replace(PUBLIC_URL, user.origin)
    await user.press("Turn mail on")
    await user.expect_text("Notices by mail are on.")
    async with aiohttp.ClientSession() as http:
        assert (await http.get(link)).status == 200
        assert (await account.delivery()).mail_notices
        assert (await http.post(link, data={"List-Unsubscribe": "One-Click"})).status == 200
    assert not (await account.delivery()).mail_notices

    await account.set_mail_notices(True)
    await reader.page.goto(link)
    await reader.expect_text("You are unsubscribed")
    reader.addresses.remove(link)
    assert reader.page.url == f"{reader.origin}/#/unsubscribe"
    await reader.press("日本語")
    await reader.expect_text("配信を停止しました")
    assert not (await account.delivery()).mail_notices
    assert not reader.list_sent_calls("sign_in_as_guest")
    assert "eyJ" not in notifying_gateway.read_log()

    await user.press("Erase the address")
    await user.expect_text("The address is erased.")
    assert not (await account.delivery()).mail_address


async def test_password_reset_link_is_single_use_and_survives_a_lost_reply(
    open_page, notifying_deployment, notifying_gateway, connect
):
    account, address = (
        await create_account_client(connect, notifying_deployment),
        generate_address(),
    )
    await account.set_mail_address(address, PASSWORD)
    await account.confirm_mail_address(
        await notifying_deployment.mail.wait_for_link(address, "confirm")
    )
    user, link = await open_page("recover", at=notifying_gateway, viewport=PHONE), LossyLink()
    await link.intercept_socket(user)
    await user.submit_form("Get a link by mail", name_or_address=address)
    await user.expect_text("a link is on its way")
    await user.open(route := await wait_for_link_route(notifying_deployment, address, "reset"))
    await user.assert_accessible()
    link.drops_incoming = lambda message: True
    await user.submit_form("Set a new password", new_password="battery staple")
    await wait_until(lambda: link.has_result_for("reset_password"))
    await link.cut()
    await user.expect_text(account.session.player.name, "header")
    await user.expect_text("Save your recovery code")
    assert user.page.url == f"{user.origin}/#/"

    await user.open(route)
    await user.press("日本語")
    await user.submit_form("新しいパスワードを設定する", new_password="another one")
    await user.expect_text("リンク", ".fault")


async def test_mail_and_push_are_hidden_when_not_configured(open_page, shared_deployment, connect):
    user = await open_page(
        "account", client=await create_account_client(connect, shared_deployment)
    )
    await wait_until(lambda: user.has_reply_to("delivery"))
    await user.expect_text("They are off", ".push")
    await expect(user.page.locator(".mail:visible, .push:visible")).to_have_count(0)
    await user.open("recover")
    await user.submit_form("Get a link by mail", name_or_address="Anyone")
    await expect(user.page.locator(".fault").last).to_contain_text("mail")
