"""Register a guest who enters an accounts-only room, and print recovery codes."""

from typing import Final

from goldtower_cli.runtime.failure import exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.keyboard import Keyboard, QuitError
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.rendering.player_names import format_player_name
from goldtower_cli.terminal.session.passwords import warn_if_unencrypted
from goldtower_cli.terminal.session.saved_players import CommandLineBuilder
from goldtower_cli.terminal.session.service_errors import show_service_error
from goldtower_sdk import Client, ServiceError

_INVALID_INPUT_REASONS: Final = ("NAME_TAKEN", "BAD_REQUEST")


def show_recovery_code(screen: Screen, code: str) -> None:
    if code:  # A plain sign-in returns no code.
        screen.print_lines(tr("recovery.code"))
        screen.print_unwrapped(f"  {sanitize_text(code)}")


async def register_guest(
    client: Client, screen: Screen, keyboard: Keyboard, commands: CommandLineBuilder
) -> None:
    """Upgrade the current guest to an account. Without a terminal, exit with instructions."""
    saved_players = commands.saved_players
    if not keyboard.is_terminal:
        guest_flags = ["--guest", commands.name] if commands.name else []
        register = saved_players.build_command_line(
            "account", "register", commands.name or "NAME", *guest_flags
        )
        exit_with_error(tr("register.from_a_pipe", command=register))
    sign_in = saved_players.build_command_line("account", "sign-in", "NAME")
    screen.print_lines("", tr("register.why"))
    screen.print_unwrapped(f"  {sign_in}")
    warn_if_unencrypted(screen, saved_players.server)
    while not await _try_to_register(client, screen, keyboard):
        pass
    assert client.session is not None
    saved_players.save_account_session(client.session)
    saved_players.get_guest(commands.name).delete()
    if commands.name:
        commands.name = client.session.player.name
    screen.print_lines(tr("register.done", name=format_player_name(client.session.player)))
    show_recovery_code(screen, client.recovery_code)


async def _try_to_register(client: Client, screen: Screen, keyboard: Keyboard) -> bool:
    keyboard.discard_stale_answers()
    screen.show_prompt(f"{tr('register.name')}:")
    name = await keyboard.read_line()
    screen.mark_prompt_answered()
    if not name.strip():
        raise QuitError
    password = await keyboard.read_hidden_line(screen, f"{tr('password.new')}:")
    if "\ufffd" in password:
        screen.print_lines(tr("refused", detail=tr("password.not_text")), style="yellow")
        return False
    if await keyboard.read_hidden_line(screen, f"{tr('password.again')}:") != password:
        screen.print_lines(tr("refused", detail=tr("password.differ")), style="yellow")
        return False
    try:
        await client.register(name, password)
    except ServiceError as error:
        if error.reason not in _INVALID_INPUT_REASONS:
            raise
        show_service_error(screen, error)
        return False
    return True
