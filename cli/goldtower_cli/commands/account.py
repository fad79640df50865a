"""`goldtower account`: register, sign in and out, recover, set up notices, delete."""

from typing import TYPE_CHECKING, Annotated

import typer

from goldtower_cli.flags.client_flags import DEFAULT_SERVER, Server, validate_encodable
from goldtower_cli.flags.usage import LocalizedCommand, LocalizedGroup
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error
from goldtower_cli.runtime.localization import tr

if TYPE_CHECKING:
    from goldtower_cli.terminal.players.account_commands import AccountCommands

app = typer.Typer(cls=LocalizedGroup, no_args_is_help=True, help=tr("help.command.account"))

Name = Annotated[str, typer.Argument(callback=validate_encodable, help=tr("help.account.name"))]
AccountName = Annotated[
    str, typer.Option(callback=validate_encodable, help=tr("help.account.which"))
]
Link = Annotated[str, typer.Argument(callback=validate_encodable, help=tr("help.account.link"))]


@app.command(cls=LocalizedCommand, help=tr("help.account.register"))
def register(
    name: Name,
    guest: Annotated[
        str | None,
        typer.Option(callback=validate_encodable, help=tr("help.account.guest")),
    ] = None,
    server: Server = DEFAULT_SERVER,
) -> None:
    _create_account_commands(server).register(name, guest)


@app.command(cls=LocalizedCommand, help=tr("help.account.sign_in"))
def sign_in(name: Name, server: Server = DEFAULT_SERVER) -> None:
    _create_account_commands(server).sign_in(name)


@app.command(cls=LocalizedCommand, help=tr("help.account.sign_out"))
def sign_out(
    everywhere: Annotated[
        bool, typer.Option("--everywhere", help=tr("help.account.everywhere"))
    ] = False,
    name: AccountName = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    _create_account_commands(server).sign_out(name, everywhere)


@app.command(cls=LocalizedCommand, help=tr("help.account.password"))
def password(name: AccountName = "", server: Server = DEFAULT_SERVER) -> None:
    _create_account_commands(server).change_password(name)


@app.command(cls=LocalizedCommand, help=tr("help.account.recovery_code"))
def recovery_code(name: AccountName = "", server: Server = DEFAULT_SERVER) -> None:
    _create_account_commands(server).regenerate_recovery_code(name)


@app.command(cls=LocalizedCommand, help=tr("help.account.recover"))
def recover(name: Name, server: Server = DEFAULT_SERVER) -> None:
    _create_account_commands(server).recover(name)


@app.command(cls=LocalizedCommand, help=tr("help.account.forgot"))
def forgot(
    name: Annotated[
        str, typer.Argument(callback=validate_encodable, help=tr("help.account.name_or_address"))
    ],
    server: Server = DEFAULT_SERVER,
) -> None:
    _create_account_commands(server).request_reset(name)


@app.command(cls=LocalizedCommand, help=tr("help.account.reset"))
def reset(link: Link = "", server: Server = DEFAULT_SERVER) -> None:
    _create_account_commands(server).reset_password(link)


@app.command(cls=LocalizedCommand, help=tr("help.account.mail"))
def mail(
    address: Annotated[
        str | None, typer.Argument(callback=validate_encodable, help=tr("help.account.address"))
    ] = None,
    on: Annotated[bool, typer.Option("--on", help=tr("help.account.on"))] = False,
    off: Annotated[bool, typer.Option("--off", help=tr("help.account.off"))] = False,
    erase: Annotated[bool, typer.Option("--erase", help=tr("help.account.erase"))] = False,
    name: AccountName = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    if on + off + erase > 1 or (erase and address is not None):
        exit_with_error(tr("flags.mail"), EXIT_BAD_INPUT)
    if address is not None and not address.strip():
        exit_with_error(tr("flags.address"), EXIT_BAD_INPUT)
    _create_account_commands(server).configure_mail(
        name, "" if erase else address, on if on or off else None
    )


@app.command(cls=LocalizedCommand, help=tr("help.account.confirm"))
def confirm(link: Link = "", server: Server = DEFAULT_SERVER) -> None:
    _create_account_commands(server).confirm_mail(link)


@app.command(cls=LocalizedCommand, help=tr("help.account.push"))
def push(
    stop: Annotated[bool, typer.Option("--stop", help=tr("help.account.stop"))] = False,
    name: AccountName = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    _create_account_commands(server).configure_push(name, stop)


@app.command(cls=LocalizedCommand, help=tr("help.account.become_bot"))
def become_bot(name: AccountName = "", server: Server = DEFAULT_SERVER) -> None:
    _create_account_commands(server).become_bot(name)


@app.command(cls=LocalizedCommand, help=tr("help.account.bot_token"))
def bot_token(name: AccountName = "", server: Server = DEFAULT_SERVER) -> None:
    _create_account_commands(server).regenerate_bot_token(name)


@app.command(cls=LocalizedCommand, help=tr("help.account.delete"))
def delete(name: AccountName = "", server: Server = DEFAULT_SERVER) -> None:
    _create_account_commands(server).delete(name)


def _create_account_commands(server: str) -> AccountCommands:
    from goldtower_cli.terminal.players.account_commands import AccountCommands

    return AccountCommands(server)
