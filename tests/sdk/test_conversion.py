import dataclasses

from goldtower.v1 import events_pb2, game_pb2
from goldtower_encoding.views import ViewEncoder, write_view
from goldtower_engine import HouseRules, LockRule, SeededChance, events, previews
from goldtower_engine.game import Game
from goldtower_sdk import enums, pieces, read_event, read_view
from goldtower_sdk.events import write_event
from tests.support.positions import play_random_game

EVENT_CLASSES = set(events.Event.__subclasses__())


def round_trip_message(message):
    return type(message).FromString(message.SerializeToString())


def test_proto_and_engine_events_have_same_fields():
    in_the_contract = {
        kind.message_type.name: {field.name for field in kind.message_type.fields}
        for kind in events_pb2.Event.DESCRIPTOR.fields
    }
    assert in_the_contract == {
        kind.__name__: {field.name for field in dataclasses.fields(kind)} for kind in EVENT_CLASSES
    }


def test_views_and_events_round_trip_through_protobuf():
    rules = HouseRules(start_money=2000, goal_money=3500, lock=LockRule.COUNT, declare_goal=True)
    seen = [events.Resigned(0)]
    for seed in range(8):
        for game, move in play_random_game(seed, 2 + seed % 3, rules if seed % 4 == 0 else None):
            for view in (game.view(game.to_act), game.view(None)):
                assert read_view(round_trip_message(write_view(view))) == view
            if move:
                seen += Game.from_snapshot(game.snapshot()).play(move, SeededChance(b"%d" % seed))
    for event in seen + [event.redact_for(None) for event in seen]:
        assert read_event(round_trip_message(write_event(event))) == event
    assert {type(event) for event in seen} == EVENT_CLASSES


def test_encoded_previews_equal_the_engine_previews():
    def build_land_fields(land):
        return land and land._asdict() | {"shot": land.shot and pieces.write_card(land.shot)}

    set_field_names = set()
    for seed in range(12):
        for game, _ in play_random_game(seed, 2 + seed % 3):
            view = game.view(game.to_act)
            legal_moves = write_view(view, with_previews=True).legal_moves
            for legal_move, preview in zip(legal_moves, previews(view), strict=True):
                converted = {
                    "waived_by": enums.ITEM.write(preview.waived_by),
                    "land": build_land_fields(preview.land),
                    "stake": build_land_fields(preview.stake),
                    "stops": [stop._asdict() for stop in preview.stops],
                    "result": preview.result and pieces.write_result(preview.result),
                }
                assert legal_move.preview == game_pb2.Preview(**preview._asdict() | converted)
                set_field_names |= {field.name for field, _ in legal_move.preview.ListFields()}
    # Random games have no wasted item. The terminal's tests encode one.
    assert set_field_names == set(game_pb2.Preview.DESCRIPTOR.fields_by_name) - {"is_wasted"}


def test_shared_encoder_does_not_leak_between_seats():
    encoder, differing_view_count = ViewEncoder(), 0
    for seed in range(4):
        for game, _ in play_random_game(seed, 2 + seed % 3):
            restored = Game.from_snapshot(game.snapshot())
            views = {seat: game.view(seat) for seat in (0, None, 1)}
            for seat, view in views.items():
                assert read_view(game_pb2.GameView.FromString(encoder.encode(view))) == (
                    restored.view(seat)
                )
            differing_view_count += views[0].lands != views[1].lands
    assert differing_view_count


def test_unknown_event_kind_becomes_base_event():
    field_99 = b"\x9a\x06\x00"
    assert read_event(events_pb2.Event.FromString(field_99)) == events.Event()


def test_stronger_meld_kinds_have_higher_numbers():
    weak_to_strong = "SINGLE PAIR RUN2 TRIPLE RUN3 QUAD RUN4 FIVE RUN5 RUN6"
    numbers = [game_pb2.MeldKind.Value(f"MELD_KIND_{name}") for name in weak_to_strong.split()]
    assert numbers == sorted(numbers)
