"""Recovery codes, including when the reply that carries a code is lost."""

import secrets

from playwright.async_api import expect

from tests.browser.lossy_link import LossyLink
from tests.browser.user import PHONE
from tests.support.players import PASSWORD
from tests.support.waiting import wait_until

NEW_PASSWORD = "battery staple"


async def read_and_dismiss_code(user):
    code = await user.page.locator("[name=shown_code]").input_value()
    await user.press("I have saved it")
    await expect(user.page.locator(".secrets")).to_be_empty()
    assert code not in await user.page.evaluate("JSON.stringify(localStorage)")
    return code


async def test_recovery_code_is_shown_once_single_use_and_replaceable(open_page):
    name = f"Forgetful {secrets.token_hex(3)}"
    first = await open_page("account", viewport=PHONE)
    await first.submit_form("Make an account", name=name, password=PASSWORD)
    await first.expect_text("Save your recovery code")
    await first.assert_accessible()
    assert await first.page.locator("[name=shown_code]").evaluate(
        "field => field.scrollWidth <= field.clientWidth"
    )
    replaced = await read_and_dismiss_code(first)
    await first.follow(name)
    await first.expect_text("You resign every match that you are playing")
    await first.submit_form("Get a new recovery code", password=PASSWORD)
    code = await read_and_dismiss_code(first)

    second = await open_page("account", viewport=PHONE, locale="ja")
    await second.follow("パスワードをお忘れですか？")
    typed = {"name": name, "new_password": NEW_PASSWORD}
    await second.submit_form("復旧コードを使う", recovery_code=replaced, **typed)
    await expect(second.page.locator(".fault").first).to_contain_text("コード")
    await second.assert_accessible()
    await second.press("English")
    await second.submit_form("Use your recovery code", recovery_code=code.lower(), **typed)
    await second.expect_text(name, "header")
    assert await read_and_dismiss_code(second) not in (code, replaced)
    await first.expect_text("You were signed out", ".signed-out")


async def test_recovery_code_survives_a_lost_reply(open_page, shared_deployment, connect):
    name, guest = f"Unlucky {secrets.token_hex(3)}", await connect(shared_deployment.address)
    user, link = await open_page("account", client=guest), LossyLink()
    await link.intercept_socket(user)

    async def submit_with_lost_reply(call, title, **fields):
        link.drops_incoming = lambda message: "session" in message or "recovery_code" in message
        await user.submit_form(title, **fields)
        await wait_until(lambda: link.has_result_for(call))
        await link.cut()
        return await read_and_dismiss_code(user)

    code = await submit_with_lost_reply("register", "Make an account", name=name, password=PASSWORD)
    await user.follow(name)
    await user.press("Sign out")
    await user.open("recover")
    fields = {"name": name, "recovery_code": code, "new_password": NEW_PASSWORD}
    code = await submit_with_lost_reply("recover_account", "Use your recovery code", **fields)
    await user.expect_text(name, "header")
    assert (await guest.recover_account(name, code, PASSWORD)).name == name
