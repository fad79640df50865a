"""Sends the outbox's due deliveries to the notifier's queue. Every game replica runs it."""

import math
from typing import Final

from goldtower_backend.notices import Channel, Outbox
from goldtower_game.matches.task_sender import TaskSender
from goldtower_game.metrics import OUTBOX, OUTBOX_AGE

DISPATCH_SECONDS: Final = 0.5


async def dispatch_deliveries(outbox: Outbox, tasks: TaskSender, channel: Channel) -> None:
    backlog = age = math.nan
    try:
        members, backlog, max_wait_ms = await outbox.take(channel)
        age = max_wait_ms / 1000
    finally:
        OUTBOX.labels(channel).set(backlog)
        OUTBOX_AGE.labels(channel).set(age)
    for member in members:
        tasks.send_delivery(channel, member)
