"""The notice inbox, and delivery of notices by push and email."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from goldtower.v1 import notices_pb2 as pb
from goldtower_sdk.calls.base import Calls, to_list


class NoticeCalls(Calls):
    """Notice calls. A `token` is an emailed link, or its last path segment."""

    async def inbox(self, *, cursor: str = "") -> AsyncGenerator[pb.Notice]:
        """Yield each open notice, then each new notice, once. A notice's `id` is a `cursor`."""
        async with aclosing(self._stream_inbox_responses(cursor)) as responses:
            async for response in responses:
                for notice in response.notices:
                    yield notice

    async def watch_inbox(self) -> AsyncGenerator[list[pb.Notice]]:
        """Yield the list of open notices, oldest first: immediately, and after each change."""
        shown: list[pb.Notice] | None = None
        async with aclosing(self._stream_inbox_responses("")) as responses:
            async for response in responses:
                known = [*(shown or ()), *response.notices]
                if (now := [each for each in known if each.id in response.open_ids]) != shown:
                    shown = now
                    yield list(now)

    async def mark_seen(self, match_id: str, seq: int = 0) -> int:
        """Record that the player has seen the match up to step `seq`. Returns the highest `seq`."""
        request = pb.MarkSeenRequest(match_id=match_id, seq=seq)
        return (await self._link.call(self._link.notices.MarkSeen, request)).seq

    async def dismiss_notices(self, ids: Sequence[str]) -> None:
        request = pb.DismissNoticesRequest(ids=to_list(ids))
        await self._link.call(self._link.notices.DismissNotices, request)

    async def delivery(self) -> pb.Delivery:
        """Return the server's push and email capabilities, and the player's delivery settings."""
        request = pb.GetDeliveryRequest()
        return (await self._link.call(self._link.notices.GetDelivery, request)).delivery

    async def subscribe_to_push(
        self, endpoint: str, p256dh: str, auth: str, language: str = "en"
    ) -> pb.Delivery:
        request = pb.SubscribeToPushRequest(
            endpoint=endpoint, p256dh=p256dh, auth=auth, language=language
        )
        return (await self._link.call(self._link.notices.SubscribeToPush, request)).delivery

    async def unsubscribe_from_push(self, endpoint: str = "") -> None:
        """Remove the subscription `endpoint` (needs no session), or if empty, all the player's."""
        request = pb.UnsubscribeFromPushRequest(endpoint=endpoint)
        await self._link.call(
            self._link.notices.UnsubscribeFromPush, request, authenticated=not endpoint
        )

    async def set_mail_address(
        self, address: str, password: str = "", language: str = "en", notices: bool = True
    ) -> pb.Delivery:
        """Email `address` a confirmation link. An empty `address` erases it, with no password."""
        request = pb.SetMailAddressRequest(
            address=address, password=password, language=language, notices=notices
        )
        return (await self._link.call(self._link.notices.SetMailAddress, request)).delivery

    async def confirm_mail_address(self, token: str) -> None:
        request = pb.ConfirmMailAddressRequest(token=token)
        await self._link.call(self._link.notices.ConfirmMailAddress, request, authenticated=False)

    async def set_mail_notices(self, on: bool, language: str = "") -> pb.Delivery:
        request = pb.SetMailNoticesRequest(on=on, language=language)
        return (await self._link.call(self._link.notices.SetMailNotices, request)).delivery

    async def unsubscribe_from_mail(self, token: str) -> None:
        request = pb.UnsubscribeFromMailRequest(token=token)
        await self._link.call(self._link.notices.UnsubscribeFromMail, request, authenticated=False)

    async def _stream_inbox_responses(self, cursor: str) -> AsyncGenerator[pb.WatchInboxResponse]:
        request = pb.WatchInboxRequest(cursor=cursor)
        async with aclosing(self._link.stream(self._link.notices.WatchInbox, request)) as responses:
            async for response in responses:
                if response.notices:
                    request.cursor = response.notices[-1].id
                yield response
