"""Print a player's mail and push notification settings."""

from urllib.parse import urlsplit

from goldtower.v1.notices_pb2 import Delivery
from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.session.saved_players import CommandLineBuilder


def show_mail_settings(screen: Screen, commands: CommandLineBuilder, delivery: Delivery) -> None:
    address = sanitize_text(delivery.mail_address)
    if address and delivery.mail_confirmed:
        screen.print_lines(tr("mail.confirmed", address=address))
    if pending_address := sanitize_text(delivery.pending_mail_address):
        screen.print_lines(tr("mail.unconfirmed", address=pending_address))
        screen.print_unwrapped(
            f"  {commands.saved_players.build_command_line('account', 'confirm')}"
        )
    elif delivery.mail_offered and not address:
        screen.print_lines(tr("mail.no_address"))
        screen.print_unwrapped(f"  {commands.build('account', 'mail', 'ADDRESS')}")
    if not delivery.mail_offered:
        screen.print_lines(tr("mail.not_offered"))
    elif address:
        screen.print_lines(tr("mail.notices_on" if delivery.mail_notices else "mail.notices_off"))


def show_push_settings(screen: Screen, commands: CommandLineBuilder, delivery: Delivery) -> None:
    if not delivery.push_endpoints:
        screen.print_lines(tr("push.none" if delivery.push_key else "push.not_offered"))
        return
    screen.print_lines(tr("push.browsers", count=len(delivery.push_endpoints)))
    for endpoint in delivery.push_endpoints:  # The rest of an endpoint is a secret.
        screen.print_unwrapped(f"  {sanitize_text(urlsplit(endpoint).hostname or '')}")
    screen.print_lines(tr("push.how_to_stop"))
    screen.print_unwrapped(f"  {commands.build('account', 'push', '--stop')}")
