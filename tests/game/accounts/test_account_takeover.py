"""Account recovery after an intruder has signed in with the password."""

from dataclasses import dataclass

import pytest

from goldtower.v1.accounts_pb2 import ChangePasswordRequest, RefreshSessionRequest
from goldtower.v1.notices_pb2 import SetMailAddressRequest
from goldtower_backend.lineup import generate_id
from goldtower_game.sql.database import Database
from goldtower_game.sql.mail_address_changes import UNDO_SECONDS
from goldtower_game.sql.schema import MAIL_ADDRESS_CHANGES
from tests.support import raw
from tests.support.mail import extract_links, generate_mail_address
from tests.support.players import PASSWORD, register_client
from tests.support.waiting import assert_rpc_error, wait_until

NEW_PASSWORD = "a brand-new password"
INTRUDER_PASSWORD = "the intruder's password"


@dataclass
class Account:
    """An account with two sessions. `owner` registered it, and `intruder` signed in."""

    deployment: object
    connect: object
    name: str = ""
    owner: object = None
    intruder: object = None

    async def create_client(self):
        """Return a client with a unique IP address, so that tests share no rate limit."""
        ip_address = f"2001:db8:{generate_id()[:4]}:{generate_id()[:4]}::1"
        return await self.connect(self.deployment.address, forwarded_for=ip_address)

    async def sign_in(self, password=PASSWORD):
        client = await self.create_client()
        await client.sign_in(self.name, password)
        return client

    async def request_address(self, client, password=PASSWORD):
        await client.set_mail_address(address := generate_mail_address(), password)
        return address, await self.deployment.mail.wait_for_link(address, "#/confirm/")

    async def set_address(self, client, password=PASSWORD):
        address, link = await self.request_address(client, password)
        await client.confirm_mail_address(link)
        return address

    async def get_undo_link(self, address, number=1):
        return await self.deployment.mail.wait_for_link(address, "#/undo/", number)

    async def get_reset_link(self, address):
        await self.owner.request_password_reset(address)
        return await self.deployment.mail.wait_for_link(address, "#/reset/")

    async def list_reset_recipients(self, *addresses):
        """Request a reset by name and by each address. Return all recipients of a new link."""
        mails = self.deployment.mail.mails
        start = len(mails)
        for key in (self.name, *addresses):
            await self.owner.request_password_reset(key)
        await wait_until(lambda: not self.deployment.list_deliveries("reset"))
        return {mail.recipients[0] for mail in mails[start:] if extract_links(mail, "#/reset/")}

    async def assert_links_invalid(self, *links):
        for link in links:
            async with assert_rpc_error("INVALID_ARGUMENT", "BAD_LINK"):
                if "#/confirm/" in link:
                    await self.intruder.confirm_mail_address(link)
                else:
                    await self.intruder.reset_password(link, INTRUDER_PASSWORD)

    async def assert_code_invalid(self, code):
        async with assert_rpc_error("UNAUTHENTICATED", "WRONG_RECOVERY_CODE"):
            await self.intruder.recover_account(self.name, code, INTRUDER_PASSWORD)


@pytest.fixture
async def account(notifying_deployment, connect):
    account = Account(notifying_deployment, connect)
    account.owner = await register_client(await account.create_client())
    account.name = account.owner.session.player.name
    account.intruder = await account.sign_in()
    return account


@pytest.mark.parametrize("has_address", [False, True])
@pytest.mark.parametrize("is_confirmed", [False, True])
async def test_password_change_voids_the_intruders_code_and_address(
    account, has_address, is_confirmed
):
    owner, intruder = account.owner, account.intruder
    expected = {await account.set_address(owner)} if has_address else set()
    code = await intruder.new_recovery_code(PASSWORD)
    address, confirm_link = await account.request_address(intruder)
    links = [confirm_link]
    if is_confirmed:
        await intruder.confirm_mail_address(confirm_link)
        links.append(await account.get_reset_link(address))
        owner = await account.sign_in()  # A session newer than the intruder's.

    await owner.change_password(PASSWORD, NEW_PASSWORD)
    await account.assert_code_invalid(code)
    await account.assert_links_invalid(*links)
    assert await account.list_reset_recipients(address) == expected
    await owner.recover_account(account.name, owner.recovery_code, PASSWORD)


async def test_password_change_restores_an_erased_address(account):
    address = await account.set_address(account.owner)
    await account.intruder.set_mail_address("")
    undo_link = await account.get_undo_link(address)
    await account.owner.change_password(PASSWORD, NEW_PASSWORD)
    assert await account.list_reset_recipients() == {address}
    await account.assert_links_invalid(undo_link)


async def test_password_change_keeps_own_address_and_voids_the_intruders_undo_link(account):
    intruder_address = await account.set_address(account.intruder)
    address = await account.set_address(account.owner)
    undo_link = await account.get_undo_link(intruder_address)
    await account.owner.change_password(PASSWORD, NEW_PASSWORD)
    await account.assert_links_invalid(undo_link)
    assert await account.list_reset_recipients(intruder_address) == {address}


async def test_intruder_cannot_keep_an_address_by_setting_the_same_password(account):
    address = await account.set_address(account.intruder)
    await account.intruder.change_password(PASSWORD, PASSWORD)
    await (await account.sign_in()).change_password(PASSWORD, NEW_PASSWORD)
    assert await account.list_reset_recipients(address) == set()


@pytest.mark.parametrize("intruder_undoes_first", [False, True])
async def test_undo_link_outlives_two_address_changes_and_a_password_change(
    account, intruder_undoes_first
):
    owner, intruder = account.owner, account.intruder
    address = await account.set_address(owner)
    first, second = [await account.set_address(intruder) for _ in range(2)]
    await intruder.change_password(PASSWORD, INTRUDER_PASSWORD)
    link, intruder_link = [await account.get_undo_link(each) for each in (address, first)]
    if intruder_undoes_first:
        await intruder.reset_password(intruder_link, INTRUDER_PASSWORD)
    bot_token = await intruder.become_bot(INTRUDER_PASSWORD)
    await account.deployment.push.create_subscriber().subscribe(intruder)

    for _ in range(2):  # The second call repeats one whose reply was lost.
        await owner.reset_password(link, NEW_PASSWORD, request_id="undo")
    await account.assert_links_invalid(link, intruder_link)
    await account.assert_code_invalid(intruder.recovery_code)
    for call in (intruder.live_match(), intruder.sign_in_as_bot(bot_token)):
        async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
            await call
    assert not (await owner.delivery()).push_endpoints
    assert await account.list_reset_recipients(first, second) == {address}


async def test_used_undo_link_stays_void_after_a_later_change(account):
    address = await account.set_address(account.owner)
    await account.intruder.set_mail_address("")
    link = await account.get_undo_link(address)
    await account.owner.reset_password(link, NEW_PASSWORD)
    await account.owner.set_mail_address("")
    later_link = await account.get_undo_link(address, 2)
    await account.assert_links_invalid(link)
    await account.owner.reset_password(later_link, PASSWORD)


async def test_recovery_by_code_reverts_the_intruders_address(account):
    address = await account.set_address(account.intruder)
    await account.owner.recover_account(account.name, account.owner.recovery_code, NEW_PASSWORD)
    assert await account.list_reset_recipients(address) == set()


async def test_reset_by_mail_keeps_its_address_and_voids_the_intruders_links(account):
    intruder_address = await account.set_address(account.intruder)
    address = await account.set_address(await account.sign_in())
    undo_link = await account.get_undo_link(intruder_address)
    _, confirm_link = await account.request_address(account.intruder)
    await account.owner.reset_password(await account.get_reset_link(address), NEW_PASSWORD)
    await account.assert_links_invalid(undo_link, confirm_link)
    await account.owner.change_password(NEW_PASSWORD, PASSWORD)
    assert await account.list_reset_recipients(intruder_address) == {address}


async def test_revoked_session_cannot_erase_the_address_if_redis_lost_the_revocation(account):
    address = await account.set_address(account.owner)
    await account.owner.change_password(PASSWORD, NEW_PASSWORD)
    account.deployment.delete_revocation(account.owner.session.player.id)
    async with assert_rpc_error("UNAVAILABLE", "TRY_AGAIN"):
        await raw.call_rpc(account.intruder, SetMailAddressRequest())
    assert (await account.owner.delivery()).mail_address == address


async def test_owner_keeps_a_new_address_through_a_refresh_and_password_changes(account):
    old_address, client = await account.set_address(account.owner), await account.sign_in()
    address = await account.set_address(client)
    request = RefreshSessionRequest(refresh_token=client.session.refresh_token)
    client.session = (await raw.call_rpc(client, request)).session
    await client.become_bot(PASSWORD)
    for _ in range(2):
        await client.change_password(PASSWORD, PASSWORD)
    assert await account.list_reset_recipients(old_address) == {address}


async def test_change_is_final_after_the_undo_period(account):
    old_address = await account.set_address(account.owner)
    address = await account.set_address(await account.sign_in())
    link = await account.get_undo_link(old_address)
    columns, database = MAIL_ADDRESS_CHANGES.c, Database(account.deployment.database_url)
    own_rows = MAIL_ADDRESS_CHANGES.update().where(columns.address == old_address)
    statement = own_rows.values(changed_at=columns.changed_at - UNDO_SECONDS * 1000)
    await database.write(lambda connection: connection.execute(statement).rowcount)
    database.close()
    await account.assert_links_invalid(link)
    await account.owner.change_password(PASSWORD, NEW_PASSWORD)
    assert await account.list_reset_recipients(old_address) == {address}


async def test_typo_leaves_the_confirmed_address_in_use_and_can_be_cancelled(account):
    owner, address = account.owner, await account.set_address(account.owner)
    typo, link = await account.request_address(owner)
    delivery = await owner.delivery()
    assert (delivery.mail_address, delivery.mail_confirmed) == (address, True)
    assert delivery.pending_mail_address == typo
    assert await account.list_reset_recipients(typo) == {address}
    assert not (await owner.set_mail_address(address, PASSWORD)).pending_mail_address
    await account.assert_links_invalid(link)


async def test_repeated_confirmation_mails_one_undo_link(account):
    old_address = await account.set_address(account.owner)
    _, link = await account.request_address(account.owner)
    for _ in range(2):
        await account.owner.confirm_mail_address(link)
        await wait_until(lambda: not account.deployment.list_deliveries("undo"))
    _, mail = account.deployment.mail.list_mails_to(old_address)
    assert mail["Subject"].endswith("Your mail address was changed")
    assert extract_links(mail) == extract_links(mail, "#/undo/")


async def test_password_change_is_idempotent_only_with_its_request_id_and_password(account):
    request = ChangePasswordRequest(request_id="id", password=PASSWORD, new_password=NEW_PASSWORD)
    lost, repeated = [await raw.call_rpc(account.owner, request) for _ in range(2)]
    request.new_password = INTRUDER_PASSWORD
    async with assert_rpc_error("UNAUTHENTICATED", "WRONG_PASSWORD"):
        await raw.call_rpc(account.intruder, request)
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await account.intruder.change_password(NEW_PASSWORD, INTRUDER_PASSWORD)
    await account.assert_code_invalid(lost.recovery_code)
    await account.owner.recover_account(account.name, repeated.recovery_code, PASSWORD)
