"""A rating is explained: why a match did not count, and how the rating came about."""

from playwright.async_api import expect

from goldtower_backend.lineup import Mode
from tests.browser.loop import async_fixture
from tests.support.players import create_token_client, start_match_for

PAGE_SIZE = 50  # Of a profile's history.


@async_fixture
async def resigned_early(shared_deployment, connect):
    """A ranked duel's id, its winner, and the rival who resigned at once."""
    winner, quitter = [
        await create_token_client(shared_deployment, connect, shared_deployment.address)
        for _ in range(2)
    ]
    match_id, _ = await start_match_for(shared_deployment, winner, quitter, mode=Mode.RANKED)
    await quitter.resign(match_id)
    await quitter.summary(match_id)
    return match_id, winner, quitter


async def test_unrated_result_shows_its_reason(open_page, resigned_early):
    match_id, winner, _ = resigned_early
    user = await open_page(f"match/{match_id}", client=winner)
    await user.expect_text("a rival resigned before their third turn", ".result-panel")
    await user.open("player")
    await user.expect_text("a rival resigned before their third turn", ".sheet > .listing")


async def test_rating_graph_ignores_a_page_of_unrated_matches(
    open_page, shared_deployment, connect, resigned_early
):
    *_, player = resigned_early
    friend = await connect(shared_deployment.address)
    for _ in range(PAGE_SIZE):
        match_id, _ = await start_match_for(shared_deployment, player, friend)
        await friend.resign(match_id)
        await friend.summary(match_id)
    user = await open_page("player", client=player)
    await expect(user.get_button("More")).to_be_visible()
    await expect(user.page.locator(".sheet > .listing")).not_to_contain_text("Ranked")
    rating = (await player.profile()).rating.value
    await expect(user.page.locator(".graph circle")).to_have_text(["1500", str(rating)])
