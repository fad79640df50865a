"""The implementation of `goldtower account`."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from goldtower_cli.formatting.display_names import PlayerKind, format_name
from goldtower_cli.runtime.event_loop import exit_on_file_error, run_or_exit
from goldtower_cli.runtime.failure import exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import LANGUAGE, tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.players.delivery_settings import show_mail_settings, show_push_settings
from goldtower_cli.terminal.rendering.player_names import format_player_name
from goldtower_cli.terminal.session.connection import open_client, validate_session
from goldtower_cli.terminal.session.passwords import PasswordPrompt, ask_confirmation, ask_text
from goldtower_cli.terminal.session.registration import show_recovery_code
from goldtower_cli.terminal.session.saved_players import (
    BotCredentials,
    CommandLineBuilder,
    SavedPlayer,
    SavedPlayers,
)
from goldtower_cli.terminal.session.service_errors import try_call
from goldtower_sdk import Client


class AccountCommands:
    """Runs the account commands. Prompts precede the event loop, so Ctrl-C interrupts them."""

    def __init__(self, server: str) -> None:
        self._saved_players = SavedPlayers(server)
        self._screen = Screen()
        self._prompt = PasswordPrompt(self._screen, server)
        with exit_on_file_error():
            self._saved_players.check_writable()

    def register(self, name: str, guest_name: str | None) -> None:
        """Register an account, upgrading the saved guest of that name or the unnamed guest."""
        names = [name, ""] if guest_name is None else [guest_name]
        guest = next(
            (each for each in map(self._saved_players.get_guest, names) if each.load()), None
        )
        if guest is None and guest_name is not None:
            exit_with_error(
                tr("account.no_such_guest", name=format_name(guest_name, PlayerKind.ACCOUNT))
            )
        password = self._prompt.ask_new_password()

        async def operation(client: Client) -> None:
            has_valid_session = guest is not None and await validate_session(
                self._screen, client, guest
            )
            await client.register(name, password)
            self._complete_sign_in(client)
            if guest and has_valid_session:
                guest.delete()
                self._screen.print_lines(tr("account.history_kept"))

        self._run_with_client(guest, operation)

    def sign_in(self, name: str) -> None:
        for saved in {self._saved_players.find(name), self._saved_players.find()}:
            if not saved.is_account and saved.load():
                self._warn_about_guest_history(saved)
        password = self._prompt.ask_password()

        async def operation(client: Client) -> None:
            await client.sign_in(name, password)
            self._complete_sign_in(client)

        self._run_with_client(None, operation)

    def sign_out(self, name: str, everywhere: bool) -> None:
        account = self._require_account(name)
        if everywhere:
            self._run_with_client(account, Client.sign_out_everywhere)
        account.delete()
        key = "account.signed_out_everywhere" if everywhere else "account.signed_out"
        self._screen.print_lines(tr(key, name=format_name(account.name, PlayerKind.ACCOUNT)))

    def change_password(self, name: str) -> None:
        account = self._require_account(name)
        passwords = (
            self._prompt.ask_password(tr("password.present")),
            self._prompt.ask_new_password(),
        )

        async def operation(client: Client) -> None:
            await client.change_password(*passwords)
            assert client.session is not None
            account.save(client.session)
            self._screen.print_lines(tr("account.password_changed"))
            show_recovery_code(self._screen, client.recovery_code)
            await self._show_reset_address(client)

        self._run_with_client(account, operation)

    def regenerate_recovery_code(self, name: str) -> None:
        account, password = self._require_account(name), self._prompt.ask_password()

        async def operation(client: Client) -> None:
            show_recovery_code(self._screen, await client.new_recovery_code(password))

        self._run_with_client(account, operation)

    def recover(self, name: str) -> None:
        code, password = ask_text(tr("recovery.ask_code")), self._prompt.ask_new_password()
        self._run_recovery(lambda client: client.recover_account(name, code, password))

    def request_reset(self, name_or_address: str) -> None:
        self._run_with_client(None, lambda client: client.request_password_reset(name_or_address))
        self._screen.print_lines(tr("recovery.mail_sent"))
        self._screen.print_unwrapped(
            f"  {self._saved_players.build_command_line('account', 'reset')}"
        )

    def reset_password(self, link: str) -> None:
        link, password = link or ask_text(tr("recovery.ask_link")), self._prompt.ask_new_password()
        self._run_recovery(lambda client: client.reset_password(link, password))

    def configure_mail(self, name: str, address: str | None, notices: bool | None) -> None:
        """Set `address` (empty erases it), or else set `notices`. Print both settings."""
        account = self._require_account(name)
        password = self._prompt.ask_password() if address else ""

        async def operation(client: Client) -> None:
            if address is not None:
                notices_enabled = notices is not False
                delivery = await client.set_mail_address(
                    address, password, LANGUAGE, notices_enabled
                )
            elif notices is not None:
                delivery = await client.set_mail_notices(notices, LANGUAGE)
            else:
                delivery = await client.delivery()
            show_mail_settings(
                self._screen, CommandLineBuilder(self._saved_players, name), delivery
            )

        self._run_with_client(account, operation)

    def confirm_mail(self, link: str) -> None:
        link = link or ask_text(tr("recovery.ask_link"))
        self._run_with_client(None, lambda client: client.confirm_mail_address(link))
        self._screen.print_lines(tr("mail.just_confirmed"))

    def configure_push(self, name: str, stop: bool) -> None:
        async def operation(client: Client) -> None:
            if stop:
                await client.unsubscribe_from_push()
            show_push_settings(
                self._screen, CommandLineBuilder(self._saved_players, name), await client.delivery()
            )

        self._run_with_client(self._require_account(name), operation)

    def become_bot(self, name: str) -> None:
        account = self._require_account(name)
        if not ask_confirmation(
            tr("account.really_bot", name=format_name(account.name, PlayerKind.ACCOUNT))
        ):
            exit_with_error(tr("account.not_a_bot"))
        password = self._prompt.ask_password()

        async def operation(client: Client) -> None:
            self._save_bot_token(client, await client.become_bot(password))

        self._run_with_client(account, operation)

    def regenerate_bot_token(self, name: str) -> None:
        """Rotate the token. Needs no session, and uses the saved password if there is one."""
        name = name.strip() or self._require_account("").name
        credentials = BotCredentials.load(self._saved_players.get_bot_file(name))
        is_done = False

        async def operation(client: Client, password: str) -> None:
            nonlocal is_done
            await client.sign_in(name, password)
            self._save_bot_token(client, await client.new_bot_token(password))
            is_done = True

        async def try_saved_password(client: Client) -> None:
            await try_call("WRONG_PASSWORD", operation(client, credentials.password))

        if credentials.password:
            self._run_with_client(None, try_saved_password)
        if not is_done:
            self._run_with_client(None, partial(operation, password=self._prompt.ask_password()))

    def _save_bot_token(self, client: Client, token: str) -> None:
        assert client.session is not None
        player = client.session.player
        self._screen.print_lines(tr("account.bot_token", name=format_player_name(player)))
        self._screen.print_unwrapped(f"  {sanitize_text(token)}")
        file = self._saved_players.get_bot_file(player.name)
        replace(BotCredentials.load(file), token=token).save(file)
        self._saved_players.get_account(player.name).save(client.session)
        self._screen.print_lines(tr("account.how_to_run"))
        run_command = CommandLineBuilder(self._saved_players, player.name).build(
            "bot", "run", "mine:choose"
        )
        self._screen.print_unwrapped(f"  {run_command}")

    def delete(self, name: str) -> None:
        saved = self._saved_players.find(name)
        if not saved.is_account and (session := saved.load()):
            self._delete_guest(saved, format_player_name(session.player))
            return
        account = self._require_account(name)
        if not ask_confirmation(
            tr("account.really_delete", name=format_name(account.name, PlayerKind.ACCOUNT))
        ):
            exit_with_error(tr("account.not_deleted"))
        password = self._prompt.ask_password()
        self._run_with_client(account, lambda client: client.delete_account(password))
        account.delete()
        self._screen.print_lines(tr("account.deleted"))

    def _delete_guest(self, guest: SavedPlayer, display_name: str) -> None:
        if not ask_confirmation(tr("account.really_delete_guest", name=display_name)):
            exit_with_error(tr("account.not_deleted"))
        self._run_with_client(guest, Client.delete_account)
        guest.delete()
        self._screen.print_lines(tr("account.guest_deleted"))

    def _run_recovery(self, call: Callable[[Client], Awaitable[object]]) -> None:
        async def operation(client: Client) -> None:
            await call(client)
            self._screen.print_lines(tr("account.password_changed"))
            self._complete_sign_in(client)
            await self._show_reset_address(client)

        self._run_with_client(None, operation)

    async def _show_reset_address(self, client: Client) -> None:
        """Show the address after a password change, which may have reverted or erased one."""
        delivery = await client.delivery()
        if delivery.mail_confirmed:
            self._screen.print_lines(
                tr("mail.reset_address", address=sanitize_text(delivery.mail_address))
            )
        elif delivery.mail_offered:
            self._screen.print_lines(tr("mail.no_reset_address"))

    def _warn_about_guest_history(self, guest: SavedPlayer) -> None:
        """Warn a guest who has matches that signing in does not transfer them."""
        guest_name = ""

        async def operation(client: Client) -> None:
            nonlocal guest_name
            if not await validate_session(self._screen, client, guest):
                return
            assert client.session is not None
            if await client.live_match() or (await client.history(1)).matches:
                guest_name = format_player_name(client.session.player)

        self._run_with_client(guest, operation)
        if not guest_name:
            return
        guest_flags = ["--guest", guest.name] if guest.name else []
        register = self._saved_players.build_command_line(
            "account", "register", "NAME", *guest_flags
        )
        self._screen.print_warning(tr("account.guest_left", name=guest_name, command=register))
        if os.isatty(0) and not ask_confirmation(tr("account.really_sign_in")):
            exit_with_error(tr("account.still_a_guest"))

    def _require_account(self, name: str) -> SavedPlayer:
        saved = self._saved_players.find(name)
        if not saved.is_account:
            command = self._saved_players.build_command_line("account", "sign-in", name or "NAME")
            exit_with_error(tr("account.not_signed_in", command=command))
        return saved

    def _complete_sign_in(self, client: Client) -> None:
        assert client.session is not None
        self._saved_players.save_account_session(client.session)
        show_recovery_code(self._screen, client.recovery_code)
        self._screen.print_lines(
            tr("account.signed_in", name=format_player_name(client.session.player))
        )
        self._screen.print_unwrapped(
            f"  {self._saved_players.build_command_line('play', '--ranked')}"
        )

    def _run_with_client(
        self, saved: SavedPlayer | None, operation: Callable[[Client], Awaitable[None]]
    ) -> None:
        async def connect_and_run() -> None:
            async with open_client(self._screen, self._saved_players, saved) as client:
                await operation(client)

        run_or_exit(connect_and_run())
