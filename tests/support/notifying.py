"""A deployment that sends push messages and mail, to local test servers."""

import asyncio
from contextlib import contextmanager

from tests.support.mail import MailServer
from tests.support.push import PushService

PUBLIC_URL = "https://tower.example"
PUSH_KEY = "a push key for tests, and long enough"
# No turn runs out in a test. A push waits for 0.2 s, a mail for 2 s, and the next mail for 12 s.
DAY_SECONDS = 288


@contextmanager
def run_notice_receivers(deployment, **settings):
    """Run a mail server and a push service. Set `mail`, `push` and `notice_settings`."""
    with (
        MailServer() as deployment.mail,
        PushService(deployment.directory) as deployment.push,
    ):
        deployment.notice_settings = {
            "day_seconds": DAY_SECONDS,
            "push_key": PUSH_KEY,
            "push_hosts": deployment.push.host,
            "smtp_url": deployment.mail.url,
            "public_url": PUBLIC_URL,
            **settings,
        }
        yield


async def start_notifier(deployment):
    return await deployment.start_notifier(deployment.push.variables, **deployment.notice_settings)


async def start_game_and_notifier(deployment):
    """Start both services, and set `games`, `address` and `notifier` on `deployment`."""
    *deployment.games, deployment.notifier = await asyncio.gather(
        deployment.start_game(**deployment.notice_settings), start_notifier(deployment)
    )
    deployment.address = deployment.games[0].address
