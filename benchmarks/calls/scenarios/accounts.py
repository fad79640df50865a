"""AccountService."""

from benchmarks.calls.scenarios.registry import Call, register_query, register_scenario
from benchmarks.calls.seeding import (
    Seed,
)
from benchmarks.calls.site import PASSWORD, Site, get_player
from goldtower.v1 import accounts_pb2 as pb
from goldtower_backend.lineup import generate_id

register_query("SignInAsGuest", lambda seed: pb.SignInAsGuestRequest())


@register_scenario("RenameGuest")
async def prepare_rename_guest(site: Site, seed: Seed) -> Call:
    return Call(await site.connect_guest(), pb.RenameGuestRequest(name="Renamed"))


@register_scenario("RefreshSession")
async def prepare_refresh_session(site: Site, seed: Seed) -> Call:
    assert seed.veteran.session is not None
    return Call(None, pb.RefreshSessionRequest(refresh_token=seed.veteran.session.refresh_token))


@register_scenario("Register")
async def prepare_register(site: Site, seed: Seed) -> Call:
    return Call(
        None, pb.RegisterRequest(request_id=generate_id(), name=generate_id(), password=PASSWORD)
    )


@register_scenario("SignIn")
async def prepare_sign_in(site: Site, seed: Seed) -> Call:
    return Call(None, pb.SignInRequest(name=get_player(seed.veteran).name, password=PASSWORD))


@register_scenario("BecomeBot")
async def prepare_become_bot(site: Site, seed: Seed) -> Call:
    return Call(await site.connect_account(), pb.BecomeBotRequest(password=PASSWORD))


@register_scenario("NewBotToken")
async def prepare_new_bot_token(site: Site, seed: Seed) -> Call:
    client = await site.connect_account()
    await client.become_bot(PASSWORD)
    return Call(client, pb.NewBotTokenRequest(password=PASSWORD))


@register_scenario("SignInAsBot")
async def prepare_sign_in_as_bot(site: Site, seed: Seed) -> Call:
    token = await (await site.connect_account()).become_bot(PASSWORD)
    return Call(None, pb.SignInAsBotRequest(bot_token=token))


@register_scenario("SignOutEverywhere")
async def prepare_sign_out_everywhere(site: Site, seed: Seed) -> Call:
    return Call(await site.connect_account(), pb.SignOutEverywhereRequest())


@register_scenario("ChangePassword")
async def prepare_change_password(site: Site, seed: Seed) -> Call:
    request = pb.ChangePasswordRequest(password=PASSWORD, new_password=generate_id())
    return Call(await site.connect_account(), request)


@register_scenario("NewRecoveryCode")
async def prepare_new_recovery_code(site: Site, seed: Seed) -> Call:
    return Call(await site.connect_account(), pb.NewRecoveryCodeRequest(password=PASSWORD))


@register_scenario("RequestPasswordReset")
async def prepare_request_password_reset(site: Site, seed: Seed) -> Call:
    name = get_player(await site.connect_account()).name
    return Call(None, pb.RequestPasswordResetRequest(name_or_address=name))


@register_scenario("RecoverAccount")
async def prepare_recover_account(site: Site, seed: Seed) -> Call:
    client = await site.connect_account()
    code = await client.new_recovery_code(PASSWORD)
    request = pb.RecoverAccountRequest(
        request_id=generate_id(),
        name=get_player(client).name,
        recovery_code=code,
        new_password=generate_id(),
    )
    return Call(None, request)


@register_scenario("DeleteAccount")
async def prepare_delete_account(site: Site, seed: Seed) -> Call:
    return Call(await site.connect_account(), pb.DeleteAccountRequest(password=PASSWORD))
