"""Finished matches in the terminal: player names, rating changes, and Japanese output."""

from goldtower_backend.lineup import Mode
from tests.support.commands import wait_for_exit_status
from tests.support.japanese import LOCALE, find_english_words
from tests.support.machine import PROMPT, Machine, answer_prompts
from tests.support.players import PASSWORD, create_token_client, start_match_for


async def create_finished_match(deployment, quitter, *others, mode=Mode.CASUAL):
    match_id, _ = await start_match_for(deployment, quitter, *others, mode=mode)
    await quitter.resign(match_id)
    await quitter.summary(match_id)
    return match_id


async def test_match_id_resolves_to_its_record_and_duplicate_names_are_numbered(
    shared_deployment, machine, connect
):
    sams = [await connect(machine.address) for _ in range(2)]
    for sam in sams:
        await sam.sign_in_as_guest("Sam")
    machine.save_session(sams[0].session)
    match_id, _ = await start_match_for(shared_deployment, *sams)
    with machine.open_terminal("watch", match_id) as terminal:
        terminal.expect_exact("You watch Sam (1) (guest), Sam (2) (guest).")
    await sams[0].resign(match_id)
    await sams[0].summary(match_id)
    for command in (["history"], ["replay", match_id], ["verify", match_id.upper()]):
        output = machine.run(*command)
        assert "Sam (1) (guest)" in output
        assert "Sam (2) (guest)" in output
    own_seat = [seat.resigned for seat in (await sams[0].summary(match_id)).seats].index(True)
    assert f"Sam ({own_seat + 1}) (guest) made no decision" in machine.run("review", match_id)
    assert "nobody called X" in machine.run("replay", match_id, "--name", "X", status=1)


async def test_duplicate_guest_names_are_numbered_in_a_room(machine, connect):
    sams = [await connect(machine.address) for _ in range(2)]
    for sam in sams:
        await sam.sign_in_as_guest("Sam")
    room = await sams[0].create_room()
    await sams[1].join_room(room.code)
    with machine.open_terminal("play", "--room", room.code) as terminal:
        terminal.expect_exact("Sam (1) (guest) (host), Sam (2) (guest), You")


async def test_unchanged_rating_is_explained(shared_deployment, machine, connect):
    local_player, quitter = [
        await create_token_client(shared_deployment, connect, machine.address) for _ in range(2)
    ]
    machine.save_session(local_player.session)
    match_id, _ = await start_match_for(shared_deployment, local_player, quitter, mode=Mode.RANKED)
    with machine.open_terminal("play") as terminal:
        terminal.expect("You rejoin")
        await quitter.resign(match_id)
        terminal.expect(r"Your rating: 1500 \(\+0\).*\s+Not counted in full: a rival resigned")
    assert "(+0)\n       Not counted in full: a rival resigned" in machine.run("history")
    assert machine.run("leaderboard").startswith("Provisional ratings")


async def test_no_command_prints_english_in_a_japanese_locale(
    isolated_deployment, tmp_path, connect, monkeypatch
):
    game = await isolated_deployment.start_game()
    machine, output = Machine(tmp_path, game.address), []
    monkeypatch.setenv("LC_ALL", LOCALE)

    def run(line, typed="", status=0):
        output.append(machine.run(*line.split(), input_text=typed, status=status))

    def play(flags, *exchanges):
        with machine.open_terminal("play", *flags.split()) as terminal:
            for expected, typed in exchanges:
                answer_prompts(terminal, (expected, typed))
                output.append(terminal.before + terminal.after)
            assert wait_for_exit_status(terminal) == 0
            output.append(terminal.before)

    local_player, rival, gone = [await connect(game.address) for _ in range(3)]
    await local_player.sign_in_as_guest()
    machine.save_session(local_player.session)
    await rival.register("みなみ", PASSWORD)
    await gone.register("にし", PASSWORD)
    match_id = await create_finished_match(isolated_deployment, local_player, gone)
    await create_finished_match(isolated_deployment, gone, rival, mode=Mode.RANKED)
    await gone.delete_account(PASSWORD)

    play("--new-room", ("room> ", "start"), ("room> ", "add"), ("ボット]", "leave"))
    play("--queue", ("quit", "quit"))
    live, _ = await start_match_for(isolated_deployment, local_player, rival)
    run("watch")
    while (view := await rival.view(live)).game.legal_moves:
        await rival.play(view, view.game.legal_moves[0].text)
    mistakes = ["pay", "ほげ", "use nitro", "claim", "hint", "help", "items", "rules", "lands"]
    play(
        "",
        *((PROMPT, typed) for typed in [*mistakes, "resign"]),
        ("投了し", "y"),
        ("もう一度", "n"),
    )

    for line in ("history", "history みなみ", "profile", "profile みなみ", "leaderboard"):
        run(line)
    for command in ("replay", "review", "verify"):
        run(f"{command} {match_id}")
    for line in ("play --ranked", "play --room 222222", "profile だれか", "watch 222222"):
        run(line, status=1)
    for command in ("watch", "record", "replay"):
        run(f"{command} {'0' * 20}", status=1)
    run(f"play --name {'あ' * 99}", status=1)
    for name, password in [("みなみ", PASSWORD), ("きた", "short"), ("ふつうのボット", PASSWORD)]:
        run(f"account register {name}", password, status=1)
    run("account sign-in みなみ", "not the password", status=1)
    run("account sign-in みなみ", PASSWORD)
    run("account password", f"{PASSWORD}\n{PASSWORD}!\n")
    await rival.sign_in("みなみ", f"{PASSWORD}!")
    await rival.sign_out_everywhere()
    run("play", status=1)
    run("account sign-out")
    run("account register きた", PASSWORD)
    run("account delete", f"yes\n{PASSWORD}\n")

    assert {text: words for text in output if (words := find_english_words(text))} == {}
    assert "[削除されたプレイヤー]" in "".join(output)
