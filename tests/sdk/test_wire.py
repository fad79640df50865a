import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower_encoding.wire import encode_bytes_field, encode_varint_field


@pytest.mark.parametrize("length", [0, 125, 126, 16_380, 16_381, 3_000_000])
def test_bytes_field_encoding_matches_protobuf(length):
    view = pb.View(cursor="x" * length)
    by_hand = encode_bytes_field(pb.WatchResponse.VIEW_FIELD_NUMBER, view.SerializeToString())
    assert by_hand == pb.WatchResponse(view=view).SerializeToString()


@pytest.mark.parametrize("value", [None, 0, 127, 128, 16_383, 16_384, 2**31 - 1])
def test_varint_field_encoding_matches_protobuf(value):
    assert (
        encode_varint_field(pb.Step.SEAT_FIELD_NUMBER, value)
        == pb.Step(seat=value).SerializeToString()
    )
