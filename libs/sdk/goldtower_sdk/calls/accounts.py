"""Authentication and account management."""

from goldtower.v1 import accounts_pb2 as pb
from goldtower_sdk.calls.base import Calls, generate_request_id


class AccountCalls(Calls):
    recovery_code = ""
    """The latest code from registration, a password change, recovery or `new_recovery_code`."""

    async def sign_in_as_guest(self, name: str = "") -> pb.Player:
        request = pb.SignInAsGuestRequest(name=name)
        return self._store_session(
            (await self._link.call(self._link.accounts.SignInAsGuest, request)).session
        )

    async def rename_guest(self, name: str) -> pb.Player:
        """Rename the signed-in guest. The player id is unchanged."""
        async with self._link.lock_session():
            request = pb.RenameGuestRequest(name=name)
            return self._store_session(
                (await self._link.call(self._link.accounts.RenameGuest, request)).session
            )

    async def register(self, name: str, password: str) -> pb.Player:
        """Create an account. A signed-in guest is upgraded to it, and keeps their history."""
        request = pb.RegisterRequest(request_id=generate_request_id(), name=name, password=password)
        is_guest = self._link.session is not None and self._link.session.player.guest
        async with self._link.lock_session():
            response = await self._link.call(
                self._link.accounts.Register, request, authenticated=is_guest
            )
            self.recovery_code = response.recovery_code
            return self._store_session(response.session)

    async def sign_in(self, name: str, password: str) -> pb.Player:
        request = pb.SignInRequest(name=name, password=password)
        return self._store_session(
            (await self._link.call(self._link.accounts.SignIn, request)).session
        )

    async def become_bot(self, password: str) -> str:
        """Permanently convert this account to a bot account. Returns its bot token."""
        request = pb.BecomeBotRequest(password=password, request_id=generate_request_id())
        async with self._link.lock_session():
            response = await self._link.call(self._link.accounts.BecomeBot, request)
            self._store_session(response.session)
            return response.bot_token

    async def new_bot_token(self, password: str) -> str:
        """Revoke the last bot token, end every other session, and return a new token."""
        request = pb.NewBotTokenRequest(password=password, request_id=generate_request_id())
        async with self._link.lock_session():
            response = await self._link.call(self._link.accounts.NewBotToken, request)
            self._store_session(response.session)
            return response.bot_token

    async def sign_in_as_bot(self, bot_token: str) -> pb.Player:
        request = pb.SignInAsBotRequest(bot_token=bot_token)
        response = await self._link.call(
            self._link.accounts.SignInAsBot, request, authenticated=False
        )
        return self._store_session(response.session)

    async def sign_out_everywhere(self) -> None:
        request = pb.SignOutEverywhereRequest(request_id=generate_request_id())
        await self._link.call(self._link.accounts.SignOutEverywhere, request)
        self._link.session = None

    async def change_password(
        self, password: str, new_password: str, *, request_id: str = ""
    ) -> None:
        """Change the password, end all other sessions, and replace `recovery_code` (display it)."""
        request = pb.ChangePasswordRequest(
            request_id=request_id or generate_request_id(),
            password=password,
            new_password=new_password,
        )
        async with self._link.lock_session():
            response = await self._link.call(self._link.accounts.ChangePassword, request)
            self.recovery_code = response.recovery_code
            self._store_session(response.session)

    async def new_recovery_code(self, password: str) -> str:
        request = pb.NewRecoveryCodeRequest(password=password)
        response = await self._link.call(self._link.accounts.NewRecoveryCode, request)
        self.recovery_code = response.recovery_code
        return self.recovery_code

    async def recover_account(
        self, name: str, recovery_code: str, new_password: str, *, request_id: str = ""
    ) -> pb.Player:
        """Sign in with a recovery code, which is replaced. Every other session ends."""
        request = pb.RecoverAccountRequest(
            request_id=request_id, name=name, recovery_code=recovery_code
        )
        return await self._send_recovery_request(request, new_password)

    async def request_password_reset(self, name_or_address: str) -> None:
        request = pb.RequestPasswordResetRequest(name_or_address=name_or_address)
        await self._link.call(
            self._link.accounts.RequestPasswordReset, request, authenticated=False
        )

    async def reset_password(
        self, token: str, new_password: str, *, request_id: str = ""
    ) -> pb.Player:
        """Like `recover_account`, but `token` is from an emailed reset link or undo link."""
        request = pb.RecoverAccountRequest(request_id=request_id, token=token)
        return await self._send_recovery_request(request, new_password)

    async def delete_account(self, password: str = "") -> None:
        """Delete the signed-in account or guest. A guest needs no `password`."""
        request = pb.DeleteAccountRequest(password=password, request_id=generate_request_id())
        await self._link.call(self._link.accounts.DeleteAccount, request)
        self._link.session = None

    async def _send_recovery_request(
        self, request: pb.RecoverAccountRequest, new_password: str
    ) -> pb.Player:
        request.request_id = request.request_id or generate_request_id()
        request.new_password = new_password
        async with self._link.lock_session():
            method = self._link.accounts.RecoverAccount
            response = await self._link.call(method, request, authenticated=False)
            self.recovery_code = response.recovery_code
            return self._store_session(response.session)

    def _store_session(self, session: pb.Session) -> pb.Player:
        self._link.session = session
        return session.player
