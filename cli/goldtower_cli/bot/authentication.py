"""Sign a bot in, and register its account on first use."""

import secrets
from dataclasses import replace

from goldtower_cli.runtime.failure import exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.session.saved_players import BotCredentials, SavedPlayers
from goldtower_cli.terminal.session.service_errors import try_call
from goldtower_sdk import Client


async def sign_in_bot(
    client: Client, screen: Screen, saved_players: SavedPlayers, name: str
) -> None:
    """Sign in with the saved token, or else register. A revoked token is never replaced."""
    file = saved_players.get_bot_file(name)
    saved = BotCredentials.load(file)
    if saved.token and await try_call("NOT_SIGNED_IN", client.sign_in_as_bot(saved.token)):
        return
    was_interrupted = bool(saved.password and not saved.token)
    if not (
        was_interrupted and await try_call("WRONG_PASSWORD", client.sign_in(name, saved.password))
    ):
        # Save first, so that a crash cannot leave an account with an unknown password.
        credentials = replace(saved, password=saved.password or secrets.token_urlsafe(18))
        credentials.save(file)
        if not await try_call("NAME_TAKEN", client.register(name, credentials.password)):
            if saved == BotCredentials():
                file.unlink()
            else:
                saved.save(file)
            subcommand = "bot-token" if saved.token else "become-bot"
            command = saved_players.build_command_line("account", subcommand, "--name", name)
            exit_with_error(
                tr("bot_run.revoked" if saved.token else "bot_run.name_taken", command=command)
            )
        saved = BotCredentials("", credentials.password, client.recovery_code)
        saved.save(file)
    replace(saved, token=await client.become_bot(saved.password)).save(file)
    screen.print_lines(tr("bot_run.registered"))
    screen.print_unwrapped(f"  {sanitize_text(str(file))}")
