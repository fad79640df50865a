"""`goldtower rules`: print a one-screen summary of the rules."""


def rules() -> None:
    from goldtower_cli.terminal.console.screen import Screen
    from goldtower_cli.terminal.rendering import guide

    Screen().print_lines(guide.RULES)
