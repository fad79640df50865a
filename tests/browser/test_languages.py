"""Japanese on every screen, and switching language."""

import re
import secrets

from playwright.async_api import expect

from goldtower_backend.lineup import Mode
from tests.browser.japanese import assert_japanese
from tests.browser.positions import build_busy_table, start_match_at_position
from tests.browser.user import PHONE
from tests.support.players import PASSWORD, play_moves, start_match_for


async def create_japanese_account(deployment, connect):
    client = await connect(deployment.address)
    await client.register(f"たろう{secrets.randbelow(10**9)}", PASSWORD)
    return client


async def test_no_screen_has_english_in_japanese(open_page, shared_deployment, connect):
    own_client, gone = [await create_japanese_account(shared_deployment, connect) for _ in range(2)]
    ranked, _ = await start_match_for(shared_deployment, own_client, gone, mode=Mode.RANKED)
    await gone.resign(ranked)
    await own_client.summary(ranked)
    await gone.delete_account(PASSWORD)
    host = await connect(shared_deployment.address)
    room = await host.create_room()
    await host.set_bots(room.code, ["normal", "normal"])

    user = await open_page(client=own_client, locale="ja", viewport=PHONE)
    for route, expected_text in [
        ("", "募集中のルーム"),
        ("account", "パスワードを変更する"),
        ("new-room", "ヒントあり"),
        ("new-tournament", "回戦数"),
        ("recover", "復旧コードを使う"),
        ("player", "削除されたプレイヤー"),
        (f"match/{ranked}", "あなたのレート"),
        (f"replay/{ranked}", "記録をダウンロード"),
        ("queue/ranked/4", "待っています"),
        (f"room/{room.code}", "席に着く"),
    ]:
        await user.open(route)
        await user.expect_text(expected_text)
        listed = await user.page.locator(".open-rooms bdi").all_inner_texts()
        await assert_japanese(user, expected_text, listed)
    await user.page.locator(".wait button").click()
    await assert_japanese(user, "さがしをやめました")
    await user.press("席に着く")
    await assert_japanese(user, "ホストが対戦を始める")
    await host.start_room(room.code)
    await assert_japanese(user, "［ふつうのボット 2］")
    await user.press("ルール")
    await assert_japanese(user, "勝利条件")
    await own_client.resign(await user.wait_for_match_id())

    await start_match_for(
        shared_deployment,
        await connect(shared_deployment.address),
        await connect(shared_deployment.address),
    )
    for route, expected_text in [("leaderboard", "暫定のレート"), ("live", "山札")]:
        await user.open(route)
        await user.expect_text(expected_text)
        names = await user.page.locator("main bdi").all_inner_texts()
        assert not any(re.fullmatch(r"Guest \w{4}|\w+ bot.*", name) for name in names)
        await assert_japanese(user, expected_text, sorted(names, key=len, reverse=True))


async def test_no_error_message_has_english_in_japanese(open_page, shared_deployment, connect):
    taken = (await create_japanese_account(shared_deployment, connect)).session.player.name
    user = await open_page("account", locale="ja")
    for title, fields, expected in [
        ("ログイン", {"name": taken, "password": "まちがいのパスワード"}, "違います"),
        ("アカウントを作る", {"name": "", "password": PASSWORD}, "名前を入力"),
        ("アカウントを作る", {"name": taken, "password": PASSWORD}, "名前"),
        ("アカウントを作る", {"name": "はなこ", "password": "短い"}, "256"),
        ("アカウントを作る", {"name": "あ" * 25, "password": PASSWORD}, "24"),
        ("ゲストの名前を決める", {"name": "あ" * 9000}, "長すぎます"),
    ]:
        await user.submit_form(title, **fields)
        await expect(user.page.locator(".fault", has_text=expected)).to_be_visible()
        await assert_japanese(user, expected)
        await user.follow("ログイン")

    stranger = await connect(shared_deployment.address)
    private = await stranger.start_bot_match(["easy"])
    for route, expected in [
        ("queue/casual/abc", "そのページはありません"),
        ("room/ZZZZZZ", "そのコードのルームはありません"),
        (f"player/{'0' * 20}", "そのプレイヤーは見つかりません"),
        (f"match/{'0' * 20}", "その対戦は見つかりません"),
        (f"watch/{private}", "非公開の対戦です"),
        ("queue/ranked/2", "アカウントが必要です"),
    ]:
        await user.open(route)
        await assert_japanese(user, expected)


async def test_language_switch_works_offline_and_preserves_state(
    open_page, shared_deployment, connect
):
    match_id, seated = await start_match_at_position(
        build_busy_table(seats=2), shared_deployment, connect
    )
    table = await open_page(f"match/{match_id}", client=seated[0])
    await table.get_move_button("roll").click()
    await table.expect_text("You rolled", ".log")

    players = [await connect(shared_deployment.address) for _ in range(2)]
    finished, by_seat = await start_match_for(shared_deployment, *players)
    await play_moves(finished, by_seat, 3)
    await players[0].resign(finished)
    replay = await open_page(f"replay/{finished}", beside=table)
    await replay.page.get_by_role("slider").fill("2")

    account, room = (
        await open_page("account", beside=table),
        await open_page("new-room", beside=table),
    )
    await account.page.locator("[name=name]").nth(1).fill("Half")
    await room.page.get_by_label("Goal").select_option("8000")
    await room.page.get_by_label("Hints allowed").check()

    await table.page.context.set_offline(True)
    for user in (table, replay, account, room):
        await user.press("日本語")
        await expect(user.get_button("English")).to_be_focused()
    await table.expect_text("あなたの出目は", ".log")
    await expect(replay.page.get_by_role("slider", name="手数")).to_have_value("2")
    await expect(account.page.get_by_label("名前").nth(1)).to_have_value("Half")
    await expect(room.page.get_by_label("目標")).to_have_value("8000")
    await expect(room.page.get_by_label("ヒントあり")).to_be_checked()
    for user in (table, replay, account, room):
        await user.page.close()
        user.ignore_connection_errors()
