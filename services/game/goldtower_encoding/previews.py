"""A handwritten protobuf encoder for `Preview`. It is compiled with the engine."""

from typing import Final

from goldtower.v1 import game_pb2 as pb
from goldtower_encoding.wire import (
    Encoded,
    encode_bytes_field,
    encode_double_field,
    encode_nonzero_field,
    encode_packed_signed_field,
    encode_varint_field,
    map_field_numbers,
)
from goldtower_engine.previewing import LandPreview, Preview, Stop, previews
from goldtower_engine.views import View
from goldtower_sdk import enums, pieces

_PREVIEW: Final = map_field_numbers(pb.Preview.DESCRIPTOR)
_LAND: Final = map_field_numbers(pb.LandPreview.DESCRIPTOR)
_STOP: Final = map_field_numbers(pb.Stop.DESCRIPTOR)
_PREVIEW_FIELD: Final[int] = pb.LegalMove.PREVIEW_FIELD_NUMBER


def encode_preview_fields(view: View) -> list[Encoded]:
    """Return the encoded `preview` field of each legal move."""
    encoded_by_id: dict[int, Encoded] = {}
    fields = []
    for preview in previews(view):
        key = id(preview)
        if key not in encoded_by_id:
            encoded_by_id[key] = encode_bytes_field(_PREVIEW_FIELD, _encode_preview(preview))
        fields.append(encoded_by_id[key])
    return fields


def _encode_preview(preview: Preview) -> Encoded:
    parts = [
        encode_packed_signed_field(_PREVIEW["cash"], preview.cash),
        encode_nonzero_field(_PREVIEW["cards_gained"], preview.cards_gained),
        encode_nonzero_field(_PREVIEW["items_gained"], preview.items_gained),
        encode_varint_field(_PREVIEW["effect_on"], preview.effect_on),
        encode_nonzero_field(_PREVIEW["is_wasted"], int(preview.is_wasted)),
    ]
    parts += [encode_bytes_field(_PREVIEW["stops"], _encode_stop(stop)) for stop in preview.stops]
    if preview.waived_by:
        item = enums.ITEM.write(preview.waived_by)
        parts.append(encode_varint_field(_PREVIEW["waived_by"], item))
    if preview.land:
        parts.append(encode_bytes_field(_PREVIEW["land"], _encode_land(preview.land)))
    if preview.stake:
        parts.append(encode_bytes_field(_PREVIEW["stake"], _encode_land(preview.stake)))
    if preview.result:
        result = pieces.write_result(preview.result).SerializeToString()
        parts.append(encode_bytes_field(_PREVIEW["result"], result))
    return b"".join(parts)


def _encode_stop(stop: Stop) -> Encoded:
    return (
        encode_nonzero_field(_STOP["cell"], stop.cell)
        + encode_double_field(_STOP["chance"], stop.chance)
        + encode_nonzero_field(_STOP["toll"], stop.toll)
        + encode_nonzero_field(_STOP["ends_game"], int(stop.ends_game))
    )


def _encode_land(land: LandPreview) -> Encoded:
    encoded = (
        encode_nonzero_field(_LAND["cell"], land.cell)
        + encode_nonzero_field(_LAND["owner"], land.owner)
        + encode_nonzero_field(_LAND["toll"], land.toll)
    )
    if land.shot:
        shot = pieces.write_card(land.shot).SerializeToString()
        encoded += encode_bytes_field(_LAND["shot"], shot)
    return encoded
