"""AccountService."""

from goldtower.v1 import accounts_pb2 as pb
from goldtower_backend.settings import to_milliseconds
from goldtower_game.accounts.accounts import Accounts
from goldtower_game.accounts.bot_tokens import BotTokens
from goldtower_game.accounts.recovery import Recovery
from goldtower_game.accounts.sessions import Sessions
from goldtower_game.accounts.tokens import Identity, Session
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.contract.messages import encode_duration, encode_player
from goldtower_game.limits.quotas import Quotas
from goldtower_game.lobby.my_matches import MyMatches
from goldtower_game.rpc.authenticator import Authenticator
from goldtower_game.rpc.context import CallContext
from goldtower_game.rpc.requests import parse_request_id


class AccountHandlers:
    def __init__(
        self,
        authenticator: Authenticator,
        quotas: Quotas,
        accounts: Accounts,
        sessions: Sessions,
        recovery: Recovery,
        bot_tokens: BotTokens,
        my_matches: MyMatches,
    ) -> None:
        self._quotas = quotas
        self._authenticator = authenticator
        self._accounts = accounts
        self._sessions = sessions
        self._recovery = recovery
        self._bot_tokens = bot_tokens
        self._my_matches = my_matches

    async def SignInAsGuest(
        self, request: pb.SignInAsGuestRequest, context: CallContext
    ) -> pb.SignInAsGuestResponse:
        async with self._quotas.charge_sign_up(self._authenticator.admit_anonymous(context)):
            session = self._accounts.create_guest(request.name)
        return pb.SignInAsGuestResponse(session=_encode_session(session))

    async def RenameGuest(
        self, request: pb.RenameGuestRequest, context: CallContext
    ) -> pb.RenameGuestResponse:
        session = self._accounts.rename_guest(
            await self._authenticator.admit_identity(context), request.name
        )
        return pb.RenameGuestResponse(session=_encode_session(session))

    async def RefreshSession(
        self, request: pb.RefreshSessionRequest, context: CallContext
    ) -> pb.RefreshSessionResponse:
        self._authenticator.admit_anonymous(context)
        session = await self._sessions.refresh(request.refresh_token)
        return pb.RefreshSessionResponse(session=_encode_session(session))

    async def Register(
        self, request: pb.RegisterRequest, context: CallContext
    ) -> pb.RegisterResponse:
        guest, request_id = (
            self._authenticator.get_optional_identity(context),
            parse_request_id(request.request_id),
        )
        async with self._quotas.charge_sign_up(self._authenticator.admit_anonymous(context)):
            session, code = await self._accounts.register(
                guest,
                request_id,
                request.name,
                request.password,
                self._authenticator.get_address(context),
            )
        return pb.RegisterResponse(session=_encode_session(session), recovery_code=code)

    async def SignIn(self, request: pb.SignInRequest, context: CallContext) -> pb.SignInResponse:
        self._authenticator.admit_anonymous(context)
        session = await self._accounts.sign_in(
            request.name, request.password, self._authenticator.get_address(context)
        )
        return pb.SignInResponse(session=_encode_session(session))

    async def BecomeBot(
        self, request: pb.BecomeBotRequest, context: CallContext
    ) -> pb.BecomeBotResponse:
        request_id = parse_request_id(request.request_id)
        identity, _ = await self._admit_revoking_call(context, request_id)
        address = self._authenticator.get_address(context)
        if not identity.player.is_bot:  # A seat that it has now would stay unmarked.
            await self._my_matches.check_has_none(identity.player)
        session, token = await self._bot_tokens.become_bot(
            identity, request_id, request.password, address
        )
        return pb.BecomeBotResponse(session=_encode_session(session), bot_token=token)

    async def NewBotToken(
        self, request: pb.NewBotTokenRequest, context: CallContext
    ) -> pb.NewBotTokenResponse:
        request_id = parse_request_id(request.request_id)
        identity, _ = await self._admit_revoking_call(context, request_id)
        address = self._authenticator.get_address(context)
        session, token = await self._bot_tokens.replace(
            identity, request_id, request.password, address
        )
        return pb.NewBotTokenResponse(session=_encode_session(session), bot_token=token)

    async def SignInAsBot(
        self, request: pb.SignInAsBotRequest, context: CallContext
    ) -> pb.SignInAsBotResponse:
        self._authenticator.admit_anonymous(context)
        session = await self._bot_tokens.sign_in(request.bot_token)
        return pb.SignInAsBotResponse(session=_encode_session(session))

    async def SignOutEverywhere(
        self, request: pb.SignOutEverywhereRequest, context: CallContext
    ) -> pb.SignOutEverywhereResponse:
        request_id = parse_request_id(request.request_id)
        identity, is_retry = await self._admit_revoking_call(context, request_id)
        if not is_retry:  # A revoked token must not end the sessions that were opened since.
            await self._accounts.sign_out_everywhere(identity.player, request_id)
        return pb.SignOutEverywhereResponse()

    async def ChangePassword(
        self, request: pb.ChangePasswordRequest, context: CallContext
    ) -> pb.ChangePasswordResponse:
        identity = self._authenticator.get_unchecked_identity(context)
        self._authenticator.admit_anonymous(context)
        request_id, address = (
            parse_request_id(request.request_id),
            self._authenticator.get_address(context),
        )
        session, code = await self._accounts.change_password(
            identity, request_id, request.password, request.new_password, address
        )
        return pb.ChangePasswordResponse(session=_encode_session(session), recovery_code=code)

    async def NewRecoveryCode(
        self, request: pb.NewRecoveryCodeRequest, context: CallContext
    ) -> pb.NewRecoveryCodeResponse:
        player, address = (
            await self._authenticator.admit_player(context),
            self._authenticator.get_address(context),
        )
        code = await self._accounts.regenerate_recovery_code(player, request.password, address)
        return pb.NewRecoveryCodeResponse(recovery_code=code)

    async def RequestPasswordReset(
        self, request: pb.RequestPasswordResetRequest, context: CallContext
    ) -> pb.RequestPasswordResetResponse:
        await self._recovery.request_reset(
            request.name_or_address, self._authenticator.admit_anonymous(context)
        )
        return pb.RequestPasswordResetResponse()

    async def RecoverAccount(
        self, request: pb.RecoverAccountRequest, context: CallContext
    ) -> pb.RecoverAccountResponse:
        self._authenticator.admit_anonymous(context)
        request_id, address = (
            parse_request_id(request.request_id),
            self._authenticator.get_address(context),
        )
        if request.HasField("token"):
            session, code = await self._recovery.recover_by_link(
                request_id, request.token, request.new_password, address
            )
        else:
            session, code = await self._recovery.recover_by_code(
                request_id, request.name, request.recovery_code, request.new_password, address
            )
        return pb.RecoverAccountResponse(session=_encode_session(session), recovery_code=code)

    async def DeleteAccount(
        self, request: pb.DeleteAccountRequest, context: CallContext
    ) -> pb.DeleteAccountResponse:
        request_id = parse_request_id(request.request_id)
        identity, is_retry = await self._admit_revoking_call(context, request_id, is_deletion=True)
        if not is_retry:
            address = self._authenticator.get_address(context)
            await self._accounts.delete(identity.player, request_id, request.password, address)
        return pb.DeleteAccountResponse()

    async def _admit_revoking_call(
        self, context: CallContext, request_id: str, is_deletion: bool = False
    ) -> tuple[Identity, bool]:
        """Return the caller, and whether this is a retry with the token that the call revoked."""
        identity = self._authenticator.get_unchecked_identity(context)
        try:
            return await self._authenticator.admit_identity(context), False
        except RequestError as error:
            if error.reason is Reason.NOT_SIGNED_IN:
                self._authenticator.admit_anonymous(context)
                if await self._accounts.is_retry(identity.player, request_id, is_deletion):
                    return identity, True
            raise


def _encode_session(session: Session) -> pb.Session:
    return pb.Session(
        player=encode_player(session.player),
        access_token=session.access_token,
        expires_in=encode_duration(to_milliseconds(session.expires_in)),
        refresh_token=session.refresh_token,
    )
