import asyncio
from collections import Counter

from goldtower.v1 import matches_pb2 as pb
from goldtower_game.matches.send_queue import SendQueue
from goldtower_game.matches.viewers import Viewer
from goldtower_game.matches.views import ViewRenderer
from tests.game.matches.test_match import deal_match

SPECTATOR = Viewer(None)


class ViewCountingGame:
    """A proxy for a game that counts the calls of `view`, by seat."""

    def __init__(self, game):
        self._game, self.views = game, Counter()

    def __getattr__(self, name):
        return getattr(self._game, name)

    def view(self, seat):
        self.views[seat] += 1
        return self._game.view(seat)


def test_view_is_cached_per_step_and_viewer_with_a_live_clock():
    match = deal_match()
    match.game, match.deadline = ViewCountingGame(match.game), 60_000
    renderer = ViewRenderer(match)
    views = [
        pb.View.FromString(renderer.render(viewer, now, deleted=()))
        for now in (0, 10_000)
        for viewer in (Viewer(0), SPECTATOR, SPECTATOR)
    ]
    assert match.game.views == {0: 1, None: 1}
    assert [view.decision.time_left.seconds for view in views] == [60] * 3 + [50] * 3
    assert [len(view.game.hand) for view in views] == [10, 0, 0] * 2

    match.time_out(now=60_000)
    assert pb.View.FromString(renderer.render(SPECTATOR, 60_000, deleted=())).seq == 2
    assert match.game.views == {0: 1, None: 2}


async def test_send_queue_wakes_spectators_in_order_after_ready_tasks():
    send_queue, woken = SendQueue(), []
    streams = [asyncio.Event() for _ in range(50)]

    async def wait(number):
        await streams[number].wait()
        woken.append(number)

    waits = asyncio.gather(*map(wait, range(50)))
    await asyncio.sleep(0)
    for spectator in streams[1:]:
        send_queue.enqueue(spectator)
    streams[0].set()
    await waits
    assert woken == list(range(50))
