"""No request gives INTERNAL or a traceback. Set FUZZ_ROUNDS for a longer run."""

import os
from collections import Counter
from importlib import import_module
from pkgutil import iter_modules
from random import Random

import grpc

from goldtower import v1
from goldtower.v1 import matches_pb2
from goldtower_sdk.errors import read_error
from tests.support import raw
from tests.support.fuzz import generate_message, mutate_data
from tests.support.players import register_client, start_duel

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "10"))
FILES = [
    import_module(f"goldtower.v1.{name}")
    for _, name, _ in iter_modules(v1.__path__)
    if name.endswith("_pb2")
]
SERVICES = [service for file in FILES for service in file.DESCRIPTOR.services_by_name.values()]
METHODS = [method for service in SERVICES for method in service.methods]
# An error without a reason comes from gRPC itself. Only its size limit is acceptable.
FAULTS = {"SERVER_FAULT", *(code.name for code in grpc.StatusCode)} - {"OK", "RESOURCE_EXHAUSTED"}


async def call_with_raw_bytes(channel, method, request, metadata):
    """Send `request` and return the first reply's reason. On the wire, every call is a stream."""
    path = f"/{method.containing_service.full_name}/{method.name}"
    call = channel.unary_stream(path)(request, metadata=metadata)
    try:
        await call.read()
    except grpc.aio.AioRpcError as error:
        return read_error(error).reason or error.code().name
    finally:
        call.cancel()
    return "OK"


async def create_callers(deployment, connect, account, finished):
    """Return clients in each state, and valid request values by field name."""
    match_id, seated = await start_duel(deployment, connect, deployment.address)
    view = await seated[0].view(match_id)
    host, idler = await connect(deployment.address), await connect(deployment.address)
    organiser = await register_client(await connect(deployment.address))
    cup = await organiser.create_tournament("Cup", listed=True)
    code = (await host.create_room()).code
    return [*seated, host, idler, organiser], {
        "tournament_id": [cup.id],
        "match_id": [match_id, match_id, finished],
        "decision_id": [view.decision.id],
        "cursor": [view.cursor, "", "1"],
        "text": ["roll", "go cw", "use hacking p1 @3", "claim F7 *7"],
        "code": [code],
        "room_code": [code, ""],
        "invite": [account.session.player.name],
        "names": [account.session.player.name],
        "name": [account.session.player.name],
        "player_id": [account.session.player.id],
        "refresh_token": [idler.session.refresh_token],
    }


async def test_fuzzed_requests_cause_no_server_fault(sql_deployment, connect):
    rng, outcomes = Random(sql_deployment.database_url[:6]), Counter()
    log_offset = len(sql_deployment.games[0].read_log())  # Other tests inject faults into it.
    account = await register_client(await connect(sql_deployment.address))
    await account.resign(finished := await account.start_bot_match())
    await account.summary(finished)
    for number in range(ROUNDS):
        callers, valid_values = await create_callers(sql_deployment, connect, account, finished)
        for method in rng.sample(METHODS, len(METHODS)):
            caller = rng.choice(callers)
            request = generate_message(method.input_type, rng, valid_values).SerializeToString()
            bearer = f"Bearer {caller.session.access_token}".encode()
            metadata = {
                "authorization": bearer,
                "x-forwarded-for": b"198.51.100.%d" % (number % 256),
            }
            request = mutate_data(request, rng) if rng.random() < 0.2 else request
            if rng.random() < 0.1:
                name = rng.choice([*metadata])
                metadata[name] = mutate_data(metadata[name], rng)[:1000]
            sent = [(name, bytes(filter(range(32, 127).count, v))) for name, v in metadata.items()]
            outcome = await call_with_raw_bytes(caller._link.channel, method, request, sent)
            assert outcome not in FAULTS, (method.name, request, sent)
            outcomes[outcome] += 1
    assert outcomes["OK"] > 3 * ROUNDS
    assert len(outcomes) >= 10
    assert "Traceback" not in sql_deployment.games[0].read_log()[log_offset:]


async def test_fuzzed_stream_moves_get_replies_and_no_server_fault(shared_deployment, connect):
    rng, reasons = Random(7), Counter()
    match_id, (p0, _) = await start_duel(shared_deployment, connect, shared_deployment.address)
    valid_values = {"match_id": [match_id], "decision_id": [(await p0.view(match_id)).decision.id]}
    valid_values["text"] = ["go cw", "use hacking p1 @3", "claim F7 *7"]
    moves = (
        generate_message(matches_pb2.PlayRequest.DESCRIPTOR, rng, valid_values) for _ in range(400)
    )
    requests = [matches_pb2.AttendRequest(play=move) for move in moves if move.ByteSize() < 16000]
    opening = matches_pb2.AttendRequest(watch={"match_id": match_id})
    async for response in raw.open_attend_stream(p0, [opening, *requests]):
        if response.HasField("reply"):
            reasons[response.reply.refusal.reason] += 1
        if reasons.total() == len(requests):
            break
    assert {"UNREADABLE_MOVE", "ILLEGAL_MOVE", "BAD_REQUEST"} <= reasons.keys()
    assert "SERVER_FAULT" not in reasons
