"""Account recovery, deleting a guest, and the warning at password fields."""

from types import SimpleNamespace

from playwright.async_api import expect

from tests.browser.user import INSECURE_HOST, PHONE
from tests.support.mail import generate_mail_address
from tests.support.notifying import PUBLIC_URL
from tests.support.players import PASSWORD, register_client
from tests.support.waiting import assert_rpc_error


async def test_owner_undoes_an_address_change_and_changes_the_password(
    open_page, notifying_deployment, notifying_gateway, connect
):
    client, address = (
        await register_client(await connect(notifying_deployment.address)),
        generate_mail_address(),
    )
    await client.set_mail_address(address, PASSWORD)
    await client.confirm_mail_address(
        await notifying_deployment.mail.wait_for_link(address, "#/confirm/")
    )
    name, other_address = client.session.player.name, generate_mail_address()
    await client.sign_in(name, PASSWORD)
    intruder = await open_page("account", client=client, at=notifying_gateway, viewport=PHONE)
    await intruder.submit_form("E-mail", address=other_address, password=PASSWORD)
    await intruder.expect_text(f"{other_address} is not confirmed yet")
    await intruder.expect_text(f"{address} is confirmed")
    await client.confirm_mail_address(
        await notifying_deployment.mail.wait_for_link(other_address, "#/confirm/")
    )

    route = (await notifying_deployment.mail.wait_for_link(address, "#/undo/")).removeprefix(
        f"{PUBLIC_URL}/#/"
    )
    owner = await open_page(route, at=notifying_gateway, viewport=PHONE)
    await owner.submit_form("Undo the change", new_password="battery staple")
    await owner.expect_text(f"Links to reset your password go to {address}", ".secrets")
    await owner.assert_accessible()
    await intruder.expect_text("Sign in", "header")

    await owner.press("I have saved it")
    await owner.press("日本語")
    await owner.open("account")
    await owner.submit_form(
        "パスワードを変更する", password="battery staple", new_password=PASSWORD
    )
    await owner.expect_text(f"{address} に届きます", ".secrets")
    code = await owner.page.locator("[name=shown_code]").input_value()
    await client.recover_account(name, code, PASSWORD)


async def test_guest_deletes_itself(open_page, shared_deployment, connect):
    guest = await connect(shared_deployment.address)
    user = await open_page("account", client=guest, viewport=PHONE)
    await user.press("Delete this guest")
    await expect(user.page.locator(".unencrypted")).to_have_count(0)
    await user.confirm("Delete this guest")
    await user.expect_text("The guest is deleted.", ".notices")
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await guest.live_match()


async def test_password_forms_warn_of_an_unencrypted_connection(open_page, bundled_gateway):
    gateway = SimpleNamespace(address=bundled_gateway.address.replace("127.0.0.1", INSECURE_HOST))
    user = await open_page("account", at=gateway, viewport=PHONE)
    warnings = user.page.locator("form .unencrypted")
    await expect(warnings).to_contain_text(["not encrypted"] * 2)
    await expect(warnings).to_have_count(2)  # The guest's form has no password.
    await user.assert_accessible()
