"""`goldtower account`: recovery codes, mail addresses and push subscriptions."""

import re

import pytest

from tests.support.commands import wait_for_exit_status
from tests.support.japanese import LOCALE, find_english_words
from tests.support.machine import Machine, answer_prompts, generate_name
from tests.support.mail import create_account_with_address, generate_mail_address
from tests.support.players import PASSWORD, create_account_client, create_token_client
from tests.support.waiting import assert_rpc_error

NEW_PASSWORD = "battery staple"


@pytest.fixture
def machine(notifying_deployment, tmp_path):
    return Machine(tmp_path, notifying_deployment.address)


def extract_recovery_code(output):
    return re.search(r"no earlier code works:\s+(\S+)", output)[1]


async def test_recovery_code_is_shown_replaced_and_single_use(machine, connect):
    name = generate_name("North")
    replaced = extract_recovery_code(machine.run("account", "register", name, input_text=PASSWORD))
    code = extract_recovery_code(machine.run("account", "recovery-code", input_text=PASSWORD))
    machine.run("account", "sign-out")
    machine.run("account", "recover", name, input_text=f"{replaced}\n{NEW_PASSWORD}\n", status=1)
    with machine.open_terminal("account", "recover", name) as terminal:
        answer_prompts(terminal, ("Recovery code: ", f" {code.swapcase()} "))
        answer_prompts(terminal, ("New password.*: ", NEW_PASSWORD), ("again: ", NEW_PASSWORD))
        assert wait_for_exit_status(terminal) == 0
        assert extract_recovery_code(terminal.before) != code
    assert name in machine.run("profile")
    await (await connect(machine.address)).sign_in(name, NEW_PASSWORD)
    machine.run("account", "recover", name, input_text=f"{code}\n{PASSWORD}\n", status=1)


async def test_mail_address_is_set_confirmed_used_for_reset_and_erased(
    notifying_deployment, machine, connect
):
    client, address = (
        await create_account_client(connect, notifying_deployment),
        generate_mail_address(),
    )
    machine.save_session(client.session)
    assert "not confirmed yet" in machine.run("account", "mail", address, input_text=PASSWORD)
    link = await notifying_deployment.mail.wait_for_link(address, "#/confirm/")
    machine.run("account", "confirm", link[:-9], status=1)
    machine.run("account", "confirm", input_text=f" {link}\r\n")
    assert re.search(
        "(?s)it is confirmed.*by mail are off", machine.run("account", "mail", "--off")
    )
    assert not (await client.delivery()).mail_notices

    machine.run("account", "forgot", address)
    link = await notifying_deployment.mail.wait_for_link(address, "#/reset/")
    assert extract_recovery_code(
        machine.run("account", "reset", input_text=f"{link}\n{NEW_PASSWORD}\n")
    )
    await client.sign_in(client.session.player.name, NEW_PASSWORD)
    assert "no mail address" in machine.run("account", "mail", "--erase")
    assert not (await client.delivery()).mail_address


async def test_push_and_mail_are_shown_in_japanese_and_push_is_stopped(
    notifying_deployment, machine, connect, monkeypatch
):
    client, address = await create_account_with_address(connect, notifying_deployment)
    machine.save_session(client.session)
    await (browser := notifying_deployment.push.create_subscriber()).subscribe(client)
    monkeypatch.setenv("LC_ALL", LOCALE)
    output = machine.run("account", "push")
    assert ("1個のブラウザ" in output, browser.endpoint in output) == (True, False)
    output += machine.run("account", "push", "--stop") + machine.run("account", "mail")
    assert not (await client.delivery()).push_endpoints
    assert find_english_words(output.replace(address, "")) == set()


async def test_server_without_mail_is_reported(shared_deployment, tmp_path, connect):
    machine = Machine(tmp_path, shared_deployment.address)
    machine.save_session(
        (await create_token_client(shared_deployment, connect, shared_deployment.address)).session
    )
    assert "This server sends no mail" in machine.run("account", "mail")
    assert "no mail" in machine.run("account", "forgot", "North", status=1)
    assert "resigns its matches" in machine.run("account", "delete", status=1)


async def test_password_change_shows_the_new_code_and_the_reset_address(
    notifying_deployment, machine, connect
):
    client, address = await create_account_with_address(connect, notifying_deployment)
    machine.save_session(client.session)
    output = machine.run("account", "mail", typo := generate_mail_address(), input_text=PASSWORD)
    assert re.search(f"(?s){address}, and it is confirmed.*{typo} is not confirmed", output)
    output = machine.run("account", "password", input_text=f"{PASSWORD}\n{NEW_PASSWORD}\n")
    assert (address in output, typo in output, "not encrypted" in output) == (True, False, False)
    await client.recover_account(
        client.session.player.name, extract_recovery_code(output), PASSWORD
    )


async def test_guest_is_deleted_after_confirmation(machine, connect):
    guest = await connect(machine.address)
    machine.save_session(guest.session)
    assert "nothing is deleted" in machine.run("account", "delete", input_text="no\n", status=1)
    assert "The guest is deleted" in machine.run("account", "delete", input_text="yes\n")
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await guest.live_match()
    assert "not signed in" in machine.run("account", "delete", input_text="yes\n", status=1)


def test_password_prompt_warns_of_an_unencrypted_connection(tmp_path):
    # An empty password ends the command before it connects.
    output = Machine(tmp_path, "tower.invalid:50051").run("account", "sign-in", "North", status=2)
    assert "tower.invalid:50051 is not encrypted" in output
