"""NoticeService."""

import re
from contextlib import aclosing
from typing import Final

from goldtower.v1 import notices_pb2 as pb
from goldtower_backend.lineup import Player
from goldtower_game.contract.paging import build_cursor_error
from goldtower_game.matches.views import encode_seats
from goldtower_game.notices.inboxes import Inboxes
from goldtower_game.notices.notice import Notice, NoticeKind
from goldtower_game.notices.preferences import Preferences, parse_language
from goldtower_game.rpc.authenticator import Authenticator, require_player
from goldtower_game.rpc.context import CallContext
from goldtower_game.rpc.requests import parse_match_id
from goldtower_game.sql.push_subscriptions import Subscription
from goldtower_sdk.enums import EnumCodec

NOTICE_KIND: Final = EnumCodec(NoticeKind, pb.NoticeKind.Value, "NOTICE_KIND")


class NoticeHandlers:
    def __init__(
        self, authenticator: Authenticator, inboxes: Inboxes, preferences: Preferences
    ) -> None:
        self._authenticator = authenticator
        self._inboxes = inboxes
        self._preferences = preferences

    async def WatchInbox(self, request: pb.WatchInboxRequest, context: CallContext) -> None:
        async with self._authenticator.open_stream(context) as stream:
            updates = self._inboxes.watch(
                require_player(stream.caller), _parse_cursor(request.cursor)
            )
            async with aclosing(updates):
                async for new, open_ids, was_read in updates:
                    response = pb.WatchInboxResponse(
                        notices=map(_encode_notice, new), open_ids=map(str, open_ids)
                    )
                    await (stream.send if was_read else stream.send_heartbeat)(response)

    async def MarkSeen(
        self, request: pb.MarkSeenRequest, context: CallContext
    ) -> pb.MarkSeenResponse:
        player, match_id = (
            await self._authenticator.admit_player(context),
            parse_match_id(request.match_id),
        )
        return pb.MarkSeenResponse(seq=await self._inboxes.mark_seen(player, match_id, request.seq))

    async def DismissNotices(
        self, request: pb.DismissNoticesRequest, context: CallContext
    ) -> pb.DismissNoticesResponse:
        await self._inboxes.dismiss(await self._authenticator.admit_player(context), request.ids)
        return pb.DismissNoticesResponse()

    async def GetDelivery(
        self, request: pb.GetDeliveryRequest, context: CallContext
    ) -> pb.GetDeliveryResponse:
        player = await self._authenticator.admit_player(context)
        return pb.GetDeliveryResponse(delivery=await self._read_delivery(player))

    async def SubscribeToPush(
        self, request: pb.SubscribeToPushRequest, context: CallContext
    ) -> pb.SubscribeToPushResponse:
        identity, language = (
            await self._authenticator.admit_identity(context),
            parse_language(request.language),
        )
        subscription = Subscription(request.endpoint, request.p256dh, request.auth, language)
        await self._preferences.subscribe(identity, subscription)
        return pb.SubscribeToPushResponse(delivery=await self._read_delivery(identity.player))

    async def UnsubscribeFromPush(
        self, request: pb.UnsubscribeFromPushRequest, context: CallContext
    ) -> pb.UnsubscribeFromPushResponse:
        if request.endpoint:
            self._authenticator.admit_anonymous(context)
            await self._preferences.unsubscribe(request.endpoint)
        else:
            await self._preferences.unsubscribe_all(await self._authenticator.admit_player(context))
        return pb.UnsubscribeFromPushResponse()

    async def SetMailAddress(
        self, request: pb.SetMailAddressRequest, context: CallContext
    ) -> pb.SetMailAddressResponse:
        identity = await self._authenticator.admit_identity(context)
        if request.address:
            await self._preferences.set_address(
                identity,
                request.address,
                request.password,
                parse_language(request.language),
                request.notices,
                self._authenticator.get_address(context),
                self._authenticator.get_limited_address(context),
            )
        else:
            await self._preferences.erase_address(identity)
        return pb.SetMailAddressResponse(delivery=await self._read_delivery(identity.player))

    async def ConfirmMailAddress(
        self, request: pb.ConfirmMailAddressRequest, context: CallContext
    ) -> pb.ConfirmMailAddressResponse:
        self._authenticator.admit_anonymous(context)
        await self._preferences.confirm_address(request.token)
        return pb.ConfirmMailAddressResponse()

    async def SetMailNotices(
        self, request: pb.SetMailNoticesRequest, context: CallContext
    ) -> pb.SetMailNoticesResponse:
        player = await self._authenticator.admit_player(context)
        language = request.language and parse_language(request.language)
        await self._preferences.set_mail_notices(player, request.on, language)
        return pb.SetMailNoticesResponse(delivery=await self._read_delivery(player))

    async def UnsubscribeFromMail(
        self, request: pb.UnsubscribeFromMailRequest, context: CallContext
    ) -> pb.UnsubscribeFromMailResponse:
        self._authenticator.admit_anonymous(context)
        await self._preferences.unsubscribe_from_mail(request.token)
        return pb.UnsubscribeFromMailResponse()

    async def _read_delivery(self, player: Player) -> pb.Delivery:
        (
            push_key,
            subscriptions,
            mail_offered,
            confirmed,
            pending,
        ) = await self._preferences.get_delivery(player)
        endpoints = [each.endpoint for each in subscriptions]
        message = pb.Delivery(
            push_key=push_key, push_endpoints=endpoints, mail_offered=mail_offered
        )
        if mailbox := confirmed or pending:
            message.mail_address, message.mail_notices = mailbox.address, mailbox.notices
        message.mail_confirmed = confirmed is not None
        message.pending_mail_address = pending.address if pending else ""
        return message


def _parse_cursor(cursor: str) -> int:
    if not re.fullmatch("[0-9]{0,15}", cursor):
        raise build_cursor_error(cursor)
    return int(cursor or 0)


def _encode_notice(notice: Notice) -> pb.Notice:
    message = pb.Notice(
        id=str(notice.id),
        kind=NOTICE_KIND.write(notice.kind),
        match_id=notice.match_id,
        room_code=notice.room,
        rivals=encode_seats(notice.rivals),
        place=notice.place,
        dropped=notice.dropped,
        tournament_id=notice.tournament,
        tournament_name=notice.tournament_name,
    )
    message.created_at.FromMilliseconds(notice.id)
    return message
