"""The review screen: progress, the chance graph, retrying a decision, and luck against skill."""

import asyncio
import json
import re

from playwright.async_api import expect

from goldtower.v1 import reviews_pb2 as pb
from goldtower_backend.background import run_in_background
from goldtower_backend.tasks import ReviewStore
from goldtower_encoding.views import write_view
from goldtower_engine import Record
from goldtower_i18n import load_catalogue
from tests.browser.finished_matches import archive_match
from tests.browser.japanese import assert_japanese
from tests.browser.loop import async_fixture
from tests.browser.lossy_link import LossyLink
from tests.browser.one_screen import PORTRAIT, assert_fits_both_orientations
from tests.support.players import play_moves, start_duel
from tests.support.positions import GameFixture, build_land, build_player, build_record_json
from tests.support.waiting import wait_until

# Seat 0 pays a toll that ends the match, with a hand that would take the land.
BLUNDER = build_record_json(
    build_player("F3 W3 E3 A9 N9", "wild", money=4400),
    build_player("W14", money=4200, cell=12),
    lands={2: build_land(1, "N4", buried="F1 W1 E1 A1 N1 F2 W2")},
    moves=["roll =1", "pass", "roll =1", "pass", "roll =1", "pay"],
)
BLUNDER_MOVE_INDEX = 5  # Moves before the blunder.


@async_fixture
async def players(shared_deployment, connect):
    clients = [await connect(shared_deployment.address) for _ in "ab"]
    for client, name in zip(clients, ("きた", "みなみ"), strict=True):
        await client.sign_in_as_guest(name)
    return clients


def build_mistake(moves_played, seat, better, chances):
    """Return a `Mistake` in `BLUNDER`. Moves missing from `chances` get a win chance of 0.1."""
    replay = Record.parse(json.dumps(BLUNDER)).replay()
    views = [write_view(game.view(seat), True) for game, _ in replay]
    texts = [each.text for each in views[moves_played].legal_moves]
    return pb.Mistake(
        moves_played=moves_played,
        view=views[moves_played],
        chances=[chances.get(text, 0.1) for text in texts],
        played=texts.index(BLUNDER["moves"][moves_played]),
        better=texts.index(better),
    )


def build_blunder_review(own_mistakes=(), rivals=()):
    """Return a review with fixed values, which would not add up if rounded separately."""
    points = [(0, 0.5), (2, 0.6), (4, 0.7), (6, 0)]
    return pb.Review(
        points=[pb.ChancePoint(moves_played=at, chances=[p, 1 - p]) for at, p in points],
        seats=[
            pb.SeatReview(
                start=0.504, luck=0.204, skill=-0.708, choices=2, lost=0.5, mistakes=own_mistakes
            ),
            pb.SeatReview(
                start=0.496, luck=-0.204, skill=0.708, result=1, choices=1, mistakes=rivals
            ),
        ],
    )


async def test_blunder_is_listed_and_retried_on_a_phone_in_japanese(
    open_page, shared_deployment, players
):
    await archive_match(shared_deployment, players, BLUNDER)
    user = await open_page("player", client=players[0], viewport=PORTRAIT, locale="ja")
    page = user.page
    await user.follow("振り返り")
    await expect(page.locator(".mistakes li").first).to_contain_text(re.compile("6手目.*支払う"))
    await assert_japanese(user, "運と実力")
    await user.assert_accessible()

    await user.follow("選び直してみる")
    await assert_japanese(user, "6手目を選び直しましょう")
    await expect(page.locator(".open-hands, .guided, .odds, .log p")).to_have_count(0)
    await expect(page.locator(".hand button")).to_have_count(6)
    await assert_fits_both_orientations(user)
    await user.get_move_button("pay").click()
    await user.expect_text("実戦と同じ手で、勝率は0%です。", ".prompt")
    await expect(page.locator(".comparison .move")).to_have_count(1)
    await user.press("より良い手を見る")
    await expect(page.locator(".comparison .move").first).to_contain_text("バトル")
    await expect(page.locator(".cell.chosen")).to_have_attribute("data-cell", "2")
    await assert_japanese(user, "より良い手なら")
    await assert_fits_both_orientations(user)
    await user.assert_accessible()
    await user.follow("振り返りに戻る")
    await expect(page.get_by_role("slider", name="手数")).to_have_value(str(BLUNDER_MOVE_INDEX))


async def test_retry_is_compared_with_the_played_and_best_moves(
    open_page, shared_deployment, players
):
    chances = {"attack F3 W3 *3": 0.6, "attack F3 W3 E3": 0.592, "attack A9 N9": 0.45}
    costliest = build_mistake(
        BLUNDER_MOVE_INDEX, 0, "attack F3 W3 *3", chances | {"attack A9": 0.308, "pay": 0.3}
    )
    lesser = build_mistake(1, 0, "claim A9", {"claim A9": 0.5, "pass": 0.45})
    match_id = await archive_match(
        shared_deployment, players, BLUNDER, build_blunder_review([costliest, lesser])
    )
    user = await open_page(f"mistake/{match_id}/{BLUNDER_MOVE_INDEX}", client=players[0])
    page = user.page
    for cards, verdict in [
        ("N9", "10% to win: worse than the move played (30%). The best has 60%."),
        ("A9", "31% to win: level with the move played. The best has 60%."),
        ("A9 N9", "45% to win: better than the move played (30%), but the best has 60%."),
        ("F3 W3 E3", "59% to win: as good as any move. The move played had 30%."),
    ]:
        await user.select_holdings(*cards.split())
        await user.get_move_button(f"attack {cards}").press("Enter")
        await expect(page.locator(".prompt")).to_have_text(verdict)
        await expect(page.locator(".prompt")).to_be_focused()
        await expect(page.locator(".comparison h2")).to_have_text(
            ["Your new choice", "Played in the match"]
        )
        await user.tab_to(user.get_button("Try again"))
        await page.keyboard.press("Enter")
    assert len(user.list_sent_calls("mistake")) == 1

    await user.press("Show the better move")
    await expect(page.locator(".comparison .odds")).to_have_text(["60%", "30%"])
    marked = "nodes => nodes.map((node) => node.dataset.key)"
    assert await page.locator(".hand .guided").evaluate_all(marked) == ["F3", "W3", "*"]
    await user.follow("Next decision")
    await user.expect_text("Move 2: choose anew.")
    await user.open(f"mistake/{match_id}/0")
    await user.expect_text(load_catalogue("en", "page")["no_such_page"], "h1")


async def test_graph_controls_the_replay_and_lists_mistakes_per_seat(
    open_page, shared_deployment, players
):
    rivals = build_mistake(3, 1, "claim W14", {"claim W14": 0.5, "pass": 0.43})
    match_id = await archive_match(
        shared_deployment, players, BLUNDER, build_blunder_review(rivals=[rivals])
    )
    user = await open_page(f"replay/{match_id}", client=players[0])
    page = user.page
    graph, slider = (page.get_by_role("slider", name=name) for name in ("Chance", "Move"))
    await user.press("One move on")
    await user.follow("Review")
    await expect(graph).to_have_attribute("aria-valuenow", "1")
    await user.expect_text("You made no clear mistake", ".mistakes")
    await expect(page.locator(".split dd")).to_have_text(
        ["50", "+20", "−70", "= 0", "25.0", "50", "−20", "+70", "= 100", "0.0"]
    )
    await graph.click(position={"x": (await graph.bounding_box())["width"] * 0.6, "y": 5})
    await expect(slider).to_have_value("4")
    await expect(page.locator(".chance-graph li b")).to_have_text(["70%", "30%"])
    await graph.press("ArrowLeft")
    await expect(slider).to_have_value("2")
    await user.press("To the end")
    await expect(graph).to_have_attribute(
        "aria-valuetext", re.compile("After move 6: You 0%, .* 100%")
    )

    await page.locator(".mistakes .tabs button", has_text="みなみ").click()
    await user.expect_text("cost about 7 points", ".mistakes")
    await page.locator(".plot .rank").click()
    await expect(slider).to_have_value("3")

    spectator = await open_page(f"review/{match_id}")
    await spectator.follow("Try again")
    await spectator.expect_text("Move 4: choose for みなみ (guest).")
    await expect(spectator.page.locator(".hand button")).to_have_count(1)
    (outline,) = [
        each["item"] for each in spectator.received if each["call"] == "review" and "item" in each
    ]
    assert "legal_moves" not in json.dumps(outline)


async def test_review_survives_an_error_a_reload_and_a_lost_socket(
    open_page, shared_deployment, connect
):
    match_id, seated = await start_duel(shared_deployment, connect, shared_deployment.address)
    await play_moves(match_id, seated, 2)
    user = await open_page(f"review/{match_id}")
    await user.expect_text("That match has not ended yet.", "h1")
    await user.open(f"watch/{match_id}")
    reviews = ReviewStore(store := shared_deployment.create_store())
    await reviews.finish(match_id, b"")  # As a worker does that has failed.
    await seated[1].resign(match_id)
    await user.follow("Review")
    await user.expect_text("Something went wrong on the server.", ".controls")
    await user.press("To the start")

    progress = 0

    async def report():  # No task is sent while a worker seems to have it.
        while True:
            await reviews.report_progress(match_id, progress)
            await asyncio.sleep(0.2)

    shared_deployment.delete_review(match_id)
    async with run_in_background(report()):
        await wait_until(lambda: shared_deployment.is_being_reviewed(match_id))
        await user.press("Ask again")
        await user.expect_text("Waiting for a worker", ".controls")
        await (link := LossyLink()).intercept_socket(user)
        await user.expect_text("Waiting for a worker", ".controls")
        await link.cut()
        progress = 0.4
        await expect(user.page.get_by_role("progressbar")).to_have_attribute("value", "0.4")
        await user.expect_text("Reviewing the match", ".controls")
    shared_deployment.delete_review(match_id)
    await user.expect_text("Luck against skill")
    await store.close()


async def test_hint_marks_equally_good_moves(open_page, shared_deployment, connect):
    client, rival = (
        await connect(shared_deployment.address),
        await connect(shared_deployment.address),
    )
    room = await client.create_room(2, hints=True)
    await rival.join_room(room.code)
    match_id = await client.start_room(room.code)
    first = client if (await client.view(match_id)).game.seat == 0 else rival
    either_wins = GameFixture(
        build_player(items="basic-income plunder", money=4990), build_player(money=4990)
    )
    shared_deployment.set_match_state(match_id, either_wins.game)
    user = await open_page(f"match/{match_id}", client=first, viewport=PORTRAIT)
    await user.press("Hint")
    for item in ("basic-income", "plunder"):
        await user.expect_text("100%level", f'.hints [data-move="use {item}"]')
    await user.expect_text("too close to call", ".hints")
    await assert_fits_both_orientations(user)
