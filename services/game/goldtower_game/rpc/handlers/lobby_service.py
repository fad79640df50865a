"""LobbyService."""

from contextlib import aclosing

from goldtower.v1 import lobby_pb2 as pb
from goldtower_backend.lineup import Player
from goldtower_backend.lobby import Queue
from goldtower_backend.lobby.overview import Snapshot
from goldtower_encoding.wire import Encoded, encode_bytes_field
from goldtower_game.contract.messages import MODE
from goldtower_game.lobby.overview import Overview
from goldtower_game.rpc.authenticator import Authenticator
from goldtower_game.rpc.context import CallContext

type Fields = dict[str | Queue, Encoded]  # A `Lobby`'s encoded rooms by code, and its queues.


class LobbyHandlers:
    def __init__(self, authenticator: Authenticator, overview: Overview) -> None:
        self._authenticator = authenticator
        self._overview = overview
        self._encoded_for: Snapshot | None = None
        self._online = b""
        self._fields: Fields = {}

    async def GetLobby(self, request: pb.GetLobbyRequest, context: CallContext) -> Encoded:
        viewer = await self._authenticator.admit_optional_player(context)
        online, fields = self._encode(await self._overview.read(), viewer)
        lobby = b"".join((online, *fields.values()))
        return encode_bytes_field(pb.GetLobbyResponse.LOBBY_FIELD_NUMBER, lobby)

    async def WatchLobby(self, request: pb.WatchLobbyRequest, context: CallContext) -> None:
        async with (
            self._authenticator.open_public_stream(context) as viewer,
            aclosing(self._overview.watch()) as snapshots,
        ):
            sent = None
            async for snapshot in snapshots:
                shown = self._encode(snapshot, viewer)
                base = sent[1] if sent and request.send_changes else None
                await context.write(b"" if shown == sent else _encode_update(*shown, base))
                sent = shown

    def _encode(self, snapshot: Snapshot, viewer: Player | None) -> tuple[Encoded, Fields]:
        """Return the online count and the other fields that `viewer` sees. Each is encoded once."""
        if snapshot is not self._encoded_for:
            self._encoded_for = snapshot
            self._online = pb.Lobby(online=snapshot.online).SerializeToString()
            self._fields = {
                each.code: encode_bytes_field(pb.Lobby.ROOMS_FIELD_NUMBER, each.message)
                for each in snapshot.listings
            }
            for queue, length in snapshot.queue_lengths.items():
                size = pb.QueueSize(mode=MODE.write(queue.mode), seats=queue.seats, waiting=length)
                self._fields[queue] = pb.Lobby(queues=[size]).SerializeToString()
        hidden = {e.code for e in snapshot.listings if viewer and viewer.id in e.hidden_from}
        if not hidden:
            return self._online, self._fields
        return self._online, {key: each for key, each in self._fields.items() if key not in hidden}


def _encode_update(online: Encoded, fields: Fields, base: Fields | None) -> Encoded:
    """Encode a `WatchLobbyResponse` with what differs from `base`, or without one the whole."""
    response = pb.WatchLobbyResponse
    if base is None:
        return encode_bytes_field(response.LOBBY_FIELD_NUMBER, b"".join((online, *fields.values())))
    changed = online + b"".join(each for key, each in fields.items() if base.get(key) != each)
    removed = response(removed_codes=[str(code) for code in base if code not in fields])
    return encode_bytes_field(response.CHANGED_FIELD_NUMBER, changed) + removed.SerializeToString()
