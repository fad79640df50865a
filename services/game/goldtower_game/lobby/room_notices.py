"""A room's notices, which follow from its state: each closes when its subject ends."""

from typing import NamedTuple

from goldtower_backend.access import BlockStore
from goldtower_backend.lineup import Player
from goldtower_game.lobby.room import Room, Status
from goldtower_game.lobby.room_transitions import find_rematch_requester
from goldtower_game.matches.match import build_seats
from goldtower_game.notices.notice import Notice, NoticeKind
from goldtower_game.notices.posting import NoticePoster


class RoomNotice(NamedTuple):
    kind: NoticeKind
    recipient: Player
    sender: Player
    key: str  # A notice with another key replaces it.
    ends: int


def list_notices(room: Room) -> dict[str, RoomNotice]:
    """Return the notice that each player should have, by their id."""
    notices, requester = [], find_rematch_requester(room)
    for each in room.participants.values():
        player, inviter, ends = each.player, each.inviter, each.expires
        if each.status is Status.INVITED and inviter:
            notices.append(RoomNotice(NoticeKind.INVITED, player, inviter, f"invited/{ends}", ends))
        elif each.status is Status.AWAITED and requester:
            key = f"rematch/{room.latest_match_id}"
            notices.append(RoomNotice(NoticeKind.REMATCH, player, requester, key, ends))
        elif each.status is Status.DECLINED and inviter and room.has_member(inviter.id):
            key = f"declined/{each.revision}"
            notices.append(RoomNotice(NoticeKind.DECLINED, inviter, player, key, ends))
    return {each.recipient.id: each for each in notices}


def mark_changed_notices(room: Room) -> None:
    """Mark as unconfirmed each recipient whose notice must be posted or closed."""
    keys = {player_id: each.key for player_id, each in list_notices(room).items()}
    for player_id in {*keys, *room.notice_keys}:
        if keys.get(player_id) != room.notice_keys.get(player_id):
            room.notice_keys[player_id] = ""


def confirm_notices(room: Room) -> None:
    room.notice_keys = {player_id: each.key for player_id, each in list_notices(room).items()}


class RoomNotices:
    def __init__(self, poster: NoticePoster, blocks: BlockStore) -> None:
        self._poster = poster
        self._blocks = blocks

    async def post_unconfirmed(self, room: Room) -> None:
        """Idempotent. An inbox ignores a post from an earlier revision than its last."""
        notices = list_notices(room)
        for player_id in (id_ for id_, key in room.notice_keys.items() if not key):
            each = notices.get(player_id)
            if each and not await self._blocks.is_blocked(player_id, each.sender.id):
                senders = tuple(build_seats([each.sender], []))
                notice = Notice(
                    each.kind, "", room.code, senders, room.clock.in_days, ends=each.ends
                )
                await self._poster.post_about_room(each.recipient, notice, room.revision, each.key)
            else:
                recipient = Player(player_id, "", guest=False)
                await self._poster.close_about_room(recipient, room.code, room.revision)
