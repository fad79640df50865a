"""Format the scores at the end of a game, and when the deck is nearly empty."""

from collections.abc import Collection, Sequence
from typing import Final

from goldtower_cli.formatting.narration import PLACE_NAMES
from goldtower_cli.runtime.localization import join_list, tr
from goldtower_engine import View
from goldtower_engine.state import SCORE_PER_LAND

LOW_DECK_SIZE: Final = 12


def format_final_standings(
    view: View, names: Sequence[str], dropped: Collection[int] = ()
) -> list[str]:
    """Return each seat's place and score, and the reason if places differ from score order."""
    if view.result is None:
        return []
    places, scores = view.result.places, view.result.scores
    seats = sorted(range(len(places)), key=places.__getitem__)
    lines = []
    for seat in seats:
        cash, score = view.players[seat].money, scores[seat]
        total = tr(
            "standings.sum",
            score=score,
            cash=cash,
            count=_count_lands(view, seat),
            rest=score - cash,
        )
        departure_text = tr("standings.dropped" if seat in dropped else "resigned")
        row = join_list([total, departure_text]) if seat in view.resigned else total
        lines.append(f"  {PLACE_NAMES[places[seat]]}  {names[seat]}: {row}")
    reasons = {
        "standings.left_last" if seat in view.resigned else "standings.goal_first"
        for seat in seats
        for other in seats
        if places[seat] > places[other] and scores[seat] >= scores[other]
    }
    return lines + [f"  {tr(reason)}" for reason in sorted(reasons)]


def format_deck_warning(view: View, names: Sequence[str]) -> list[str]:
    """Return the low-deck warning and current scores, or no lines if the deck is not low."""
    if view.result or view.deck_size > LOW_DECK_SIZE:
        return []
    scores = [
        f"{names[seat]} {player.money + SCORE_PER_LAND * _count_lands(view, seat)}"
        for seat, player in enumerate(view.players)
        if seat not in view.resigned
    ]
    return [
        tr("standings.deck_low", count=view.deck_size),
        tr("standings.scores", scores=join_list(scores)),
    ]


def _count_lands(view: View, seat: int) -> int:
    return sum(land.owner == seat for land in view.lands.values())
