"""NoticeService."""

import base64

from benchmarks.calls.scenarios.registry import Call, register_query, register_scenario
from benchmarks.calls.seeding import Seed
from benchmarks.calls.site import PASSWORD, Site, get_player
from goldtower.v1 import notices_pb2 as pb
from goldtower_backend.lineup import generate_id
from goldtower_game.accounts.tokens import Link, LinkUse
from goldtower_game.notices import push_keys
from goldtower_game.notices.inboxes import MAX_DISMISSED_IDS
from goldtower_game.sql import mail_addresses
from goldtower_sdk import Client

register_query("WatchInbox", lambda seed: pb.WatchInboxRequest())
register_query("MarkSeen", lambda seed: pb.MarkSeenRequest(match_id=seed.finished_match_id, seq=1))
register_query(
    "DismissNotices", lambda seed: pb.DismissNoticesRequest(ids=map(str, range(MAX_DISMISSED_IDS)))
)
register_query("GetDelivery", lambda seed: pb.GetDeliveryRequest())


def build_subscription() -> pb.SubscribeToPushRequest:
    return pb.SubscribeToPushRequest(
        endpoint=f"https://localhost/{generate_id()}",
        p256dh=push_keys.derive_public_key(generate_id()),
        auth=base64.urlsafe_b64encode(bytes(16)).decode(),
    )


async def request_address(site: Site, use: LinkUse) -> tuple[Client, str]:
    """Give a new account a pending address, and return the token that its mail would link to."""
    client = await site.connect_account()
    await client.set_mail_address(f"{generate_id()}@example.com", PASSWORD)
    address = await site.database.read(mail_addresses.get_pending, get_player(client).id)
    assert address is not None
    return client, site.tokens.issue_link_token(Link(use, address.id, address.generation))


@register_scenario("SubscribeToPush")
async def prepare_subscribe_to_push(site: Site, seed: Seed) -> Call:
    return Call(await site.connect_account(), build_subscription())


@register_scenario("UnsubscribeFromPush")
async def prepare_unsubscribe_from_push(site: Site, seed: Seed) -> Call:
    client, request = await site.connect_account(), build_subscription()
    await client.subscribe_to_push(request.endpoint, request.p256dh, request.auth)
    return Call(client, pb.UnsubscribeFromPushRequest(endpoint=request.endpoint))


@register_scenario("SetMailAddress")
async def prepare_set_mail_address(site: Site, seed: Seed) -> Call:
    request = pb.SetMailAddressRequest(address=f"{generate_id()}@example.com", password=PASSWORD)
    return Call(await site.connect_account(), request)


@register_scenario("ConfirmMailAddress")
async def prepare_confirm_mail_address(site: Site, seed: Seed) -> Call:
    _, token = await request_address(site, LinkUse.CONFIRM)
    return Call(None, pb.ConfirmMailAddressRequest(token=token))


@register_scenario("SetMailNotices")
async def prepare_set_mail_notices(site: Site, seed: Seed) -> Call:
    client, _ = await request_address(site, LinkUse.CONFIRM)
    return Call(client, pb.SetMailNoticesRequest(on=True))


@register_scenario("UnsubscribeFromMail")
async def prepare_unsubscribe_from_mail(site: Site, seed: Seed) -> Call:
    _, token = await request_address(site, LinkUse.UNSUBSCRIBE)
    return Call(None, pb.UnsubscribeFromMailRequest(token=token))
