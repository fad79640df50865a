"""Prompt the player to accept or decline a match offer."""

import time

from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.keyboard import Keyboard
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.lobby.queue_panel import format_queue_name
from goldtower_cli.terminal.lobby.wait_state import PendingOffer, Queue, WaitState, WaitTarget
from goldtower_engine.text import fold_text

_ANSWERS = {"y": True, "yes": True, "accept": True, "n": False, "no": False, "decline": False}


def format_wait_target(target: WaitTarget) -> str:
    if isinstance(target, Queue):
        return format_queue_name(target)
    return tr("room.name", code=sanitize_text(target))


async def prompt_for_offer(
    offer: PendingOffer, wait_state: WaitState, screen: Screen, keyboard: Keyboard
) -> None:
    """Prompt until the player answers or `offer` ends. Other input, such as a move, is ignored."""
    keyboard.discard_stale_answers()
    screen.print_lines(
        "", tr("offer.found", place=format_wait_target(offer.target)), style="bold yellow"
    )
    prompt = ""
    while (
        (current_offer := wait_state.unanswered_offer)
        and current_offer.id == offer.id
        and not wait_state.match_id
    ):
        wait_state.changed.clear()
        seconds_left = max(0, round(current_offer.deadline - time.monotonic()))
        prompt = prompt or f"{tr('offer.question', seconds=seconds_left)} [y/n]"
        screen.show_prompt(prompt)
        if (
            user_input := await keyboard.read_line_until(wait_state.changed, has_prompt=True)
        ) is None:
            continue
        screen.mark_prompt_answered()
        prompt = ""
        if (accept := _ANSWERS.get(fold_text(user_input))) is not None:
            await wait_state.answer_offer(offer, accept)
            if not wait_state.match_id:
                key = "offer.accepted" if accept else "offer.declined"
                screen.print_lines(tr(key, place=format_wait_target(offer.target)))
            return
    if not wait_state.match_id:
        screen.print_lines(tr("offer.gone"), style="yellow")
