"""The terminal client when a session ends, a guest signs in, or the link fails on leaving."""

import pytest

from tests.support.commands import run_cli, wait_for_exit_status
from tests.support.machine import Machine, answer_prompts, generate_name
from tests.support.players import PASSWORD

REVOCATIONS = {
    "password was changed": lambda client: client.change_password(PASSWORD, "battery staple"),
    "signed out everywhere": lambda client: client.sign_out_everywhere(),
    "account was deleted": lambda client: client.delete_account(PASSWORD),
}


@pytest.mark.parametrize("cause", REVOCATIONS)
async def test_revoked_session_is_explained_and_creates_no_guest(machine, connect, cause):
    name, elsewhere = generate_name("North"), await connect(machine.address)
    await elsewhere.register(name, PASSWORD)
    machine.save_session(elsewhere.session)
    await REVOCATIONS[cause](elsewhere)
    for command in ("play", "history", "account sign-out --everywhere", "account delete"):
        assert cause in machine.run(*command.split(), input_text=f"yes\n{PASSWORD}\n", status=1)
    assert not list(machine.home.glob("goldtower/player/sessions/*"))
    assert f"{name} is signed out on this machine" in machine.run("account", "sign-out")


async def test_ban_is_reported(shared_deployment, machine, connect):
    elsewhere = await connect(machine.address)
    player = await elsewhere.register(generate_name("North"), PASSWORD)
    machine.save_session(elsewhere.session)
    assert (
        run_cli(machine.home, "admin", "ban", player.id, **shared_deployment.settings).returncode
        == 0
    )
    assert "is banned" in machine.run("play", status=1)


async def test_guest_registration_on_another_device_is_reported(machine, connect):
    guest = await connect(machine.address)
    machine.save_session(guest.session)
    await guest.register(generate_name("North"), PASSWORD)
    assert "this guest has become an account" in machine.run("history")


async def test_guest_with_matches_is_warned_before_signing_in(machine, connect):
    name, guest = generate_name("North"), await connect(machine.address)
    await (await connect(machine.address)).register(name, PASSWORD)
    machine.save_session(guest.session)
    assert "You have matches" not in machine.run("account", "sign-in", name, input_text=PASSWORD)
    machine.run("account", "sign-out")

    await guest.resign(match_id := await guest.start_bot_match())
    await guest.summary(match_id)
    with machine.open_terminal("account", "sign-in", name) as terminal:
        answer_prompts(terminal, ("(?s)You have matches.*account register.*all the same", "n"))
        assert wait_for_exit_status(terminal) == 1
    assert match_id in machine.run("history")
    output = machine.run("account", "sign-in", name, input_text=PASSWORD)
    assert "You have matches" in output
    assert "You are signed in" in output


@pytest.mark.parametrize(
    ("flags", "waiting", "place"),
    [(["--queue", "--seats", 4], "quit", "queue"), (["--new-room"], "room> ", "room")],
)
async def test_leave_is_reported_unconfirmed_while_disconnected(
    isolated_deployment, tmp_path, flags, waiting, place
):
    game = await isolated_deployment.start_game()
    with Machine(tmp_path, game.address).open_terminal("play", *flags) as terminal:
        terminal.expect(waiting)
        game.child.kill()
        answer_prompts(terminal, ("Reconnecting", "quit"))
        assert wait_for_exit_status(terminal) == 0
        assert f"has not confirmed that you left the {place}" in terminal.before
        assert "You have left" not in terminal.before
