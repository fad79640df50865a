"""Resolve a typed name or number to a player."""

from collections.abc import Sequence

from goldtower.v1.accounts_pb2 import Player
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.rendering.player_names import format_player_names
from goldtower_cli.terminal.session.saved_players import normalize_name


def find_matching_players(user_input: str, players: Sequence[Player]) -> list[Player]:
    """Return the players matching by display name, else raw name, else number, else prefix."""
    key, display_names = normalize_name(user_input), format_player_names(players)
    unique = [*{each.id: each for each in players}.values()]
    return (
        [each for each in unique if normalize_name(display_names[each.id]) == key]
        or [each for each in unique if normalize_name(each.name) == key]
        or [each for number, each in enumerate(unique, start=1) if str(number) == key]
        or [
            each
            for each in unique
            if any(
                normalize_name(name).startswith(key) for name in (each.name, display_names[each.id])
            )
        ]
    )


def resolve_player(screen: Screen, user_input: str, players: Sequence[Player]) -> Player | None:
    """Return the single matching player. Otherwise print the candidates and return None."""
    if len(candidates := find_matching_players(user_input, players)) == 1:
        return candidates[0]
    screen.print_lines(tr("whom.which" if players else "whom.nobody"), style="yellow")
    for number, name in enumerate(format_player_names(players).values(), start=1):
        screen.print_lines(f"{number:>3}  {name}")
    return None
