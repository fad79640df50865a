"""Builds a `View` from an allowlist of visible fields, never by redacting a copy of the state."""

from goldtower_engine.cards import sort_cards
from goldtower_engine.lands import Land, LandView
from goldtower_engine.phases import list_legal_moves
from goldtower_engine.state import Player, State
from goldtower_engine.views import JankenView, PlayerView, View


def build_view(state: State, seat: int | None) -> View:
    own = None if seat is None else state.players[seat]
    to_act = None if state.result else state.to_act
    # The arguments are positional, because a named tuple is slower to build from keywords.
    return View(
        seat,
        state.rules,
        state.phase,
        state.turn,
        to_act,
        tuple([_build_player_view(player) for player in state.players]),
        tuple(own.hand) if own else (),
        tuple(own.items) if own else (),
        {
            cell: _get_land_view(state.lands[cell], state.compute_toll(cell), seat)
            for cell in sorted(state.lands)
        },
        state.blessed,
        len(state.deck),
        len(state.item_deck),
        tuple(state.used_items),
        tuple(state.resigned),
        tuple(sorted(state.edited)) if state.edited else (),
        state.steps,
        state.toll_due,
        state.attack,
        _build_janken_view(state, seat),
        tuple(list_legal_moves(state)) if seat == to_act else (),
        state.result,
    )


def _build_player_view(player: Player) -> PlayerView:
    return PlayerView(
        player.money,
        player.cell,
        player.direction,
        len(player.hand),
        len(player.items),
        player.catapult,
        tuple(sorted(player.effects)) if player.effects else (),
    )


def _get_land_view(land: Land, toll: int, seat: int | None) -> LandView:
    for tucked_by, _ in land.tucked:
        if tucked_by == seat:
            return _build_land_view(land, toll, seat)
    if land.public_view is None or land.public_view.toll != toll:
        land.public_view = _build_land_view(land, toll, None)
    return land.public_view


def _build_land_view(land: Land, toll: int, seat: int | None) -> LandView:
    seen = sort_cards(land.buried)
    for tucked_by, card in land.tucked:
        if tucked_by != seat:
            seen.remove(card)
    return LandView(land.owner, land.meld, len(land.buried), tuple(seen), land.lock, toll)


def _build_janken_view(state: State, seat: int | None) -> JankenView | None:
    janken = state.janken
    if janken is None:
        return None
    return JankenView(janken.cell, janken.ties, janken.first_throw if seat == state.turn else None)
