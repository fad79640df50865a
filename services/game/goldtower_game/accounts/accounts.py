"""Signing in, registering, changing a password and deleting an account."""

from dataclasses import replace

from goldtower_backend.access import BlockStore
from goldtower_backend.lineup import Player, generate_id
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.codes import generate_recovery_code, hash_recovery_code
from goldtower_game.accounts.names import check_not_reserved, check_single_script, normalize_name
from goldtower_game.accounts.passwords import Passwords
from goldtower_game.accounts.sessions import RevocationCause, Sessions
from goldtower_game.accounts.tokens import Identity, Session
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.sql import credentials, players
from goldtower_game.sql.credentials import Credentials
from goldtower_game.sql.database import Database
from goldtower_game.sql.name_keys import compute_name_key, compute_skeletons
from goldtower_game.sql.players import StoredPlayer


class Accounts:
    """The use cases of accounts. `address` is the caller's, for the limit on wrong passwords."""

    def __init__(
        self, database: Database, sessions: Sessions, passwords: Passwords, blocks: BlockStore
    ) -> None:
        self._database = database
        self._sessions = sessions
        self._passwords = passwords
        self._blocks = blocks

    def create_guest(self, name: str) -> Session:
        """Make a guest. It exists only in its tokens, so this works while SQL is down."""
        player_id = generate_id()
        guest = Player(player_id, normalize_name(name) or _build_guest_name(player_id))
        return self._sessions.open(Identity(guest))

    def rename_guest(self, guest: Identity, raw_name: str) -> Session:
        if not guest.player.guest:
            raise RequestError(
                Reason.BAD_REQUEST,
                MessageTemplate("rename_guests_only", "only a guest can take another name"),
            )
        player_id = guest.player.id
        renamed = Player(player_id, normalize_name(raw_name) or _build_guest_name(player_id))
        return self._sessions.open(self._sessions.apply_rename(replace(guest, player=renamed)))

    async def register(
        self, guest: Identity | None, request_id: str, raw_name: str, password: str, address: str
    ) -> tuple[Session, str]:
        """Returns the account's session and its recovery code."""
        name = normalize_name(raw_name)
        if not name:
            raise RequestError(
                Reason.BAD_REQUEST, MessageTemplate("name_required", "an account needs a name")
            )
        check_not_reserved(name)
        holder = await self._database.read(players.get_by_name, compute_name_key(name))
        if holder is None:
            if guest:
                await self._sessions.check(guest)
            holder = await self._database.read(players.get_by_skeletons, compute_skeletons(name))
        if holder is None:
            if guest and not guest.player.guest:
                raise _build_guests_only_error()
            check_single_script(name)
            password_hash = await self._passwords.hash(password, address)
            player_id, code = guest.player.id if guest else generate_id(), generate_recovery_code()
            holder = await self._database.write(
                players.register,
                player_id,
                name,
                password_hash,
                request_id,
                hash_recovery_code(code),
            )
            if holder is None:
                raise _build_guests_only_error()
            if holder.password_hash == password_hash:
                # The player's id as `session_id` marks the registering session.
                return await self.issue_session(
                    holder, RevocationCause.REGISTERED, address, holder.id
                ), code
        if holder.name_key != compute_name_key(name):
            raise RequestError(
                Reason.NAME_TAKEN,
                MessageTemplate(
                    "name_confusable", "that name looks too much like another account's"
                ),
            )
        if holder.request_id != request_id:
            raise RequestError(
                Reason.NAME_TAKEN, MessageTemplate("name_taken", "that name is taken")
            )
        return await self.replay_password_change(name, password, address)

    async def sign_in(self, raw_name: str, password: str, address: str) -> Session:
        return await self.issue_session(
            await self._authenticate(raw_name, password, address), None, address
        )

    async def replay_password_change(
        self, name: str, password: str, address: str, session_id: str = ""
    ) -> tuple[Session, str]:
        """Handle a retry of the call that set `password`. Return a session and a recovery code."""
        stored = await self._authenticate(name, password, address)
        session = await self.issue_session(stored, None, address, session_id)
        return session, await self._replace_code(stored)

    async def issue_session(
        self,
        stored: StoredPlayer,
        cause: RevocationCause | None,
        address: str,
        session_id: str = "",
    ) -> Session:
        """Return a session for an account whose credentials have been verified."""
        await self._passwords.trust_address(_build_attempts_key(stored.player.name), address)
        await self._blocks.persist(stored.id)
        return await self.rotate_session(stored, cause, session_id)

    async def regenerate_recovery_code(self, player: Player, password: str, address: str) -> str:
        return await self._replace_code(await self.verify_password(player, password, address))

    async def is_retry(self, player: Player, request_id: str, is_deletion: bool) -> bool:
        """Return whether the call that last revoked the player's tokens matches both arguments."""
        stored = await self._database.read(players.get_by_id, player.id)
        return (
            stored is not None and stored.request_id == request_id and stored.deleted == is_deletion
        )

    async def sign_out_everywhere(self, player: Player, request_id: str) -> None:
        stored = await self._database.write(players.increment_generation, player.id, request_id)
        await self._sessions.revoke_older(stored, RevocationCause.SIGNED_OUT)

    async def change_password(
        self, identity: Identity, request_id: str, password: str, new_password: str, address: str
    ) -> tuple[Session, str]:
        """Return the new session and recovery code. A repeat's `identity` is already revoked."""
        session_id = identity.session_id
        stored = await self._database.read(players.get_by_id, identity.player.id)
        if stored and stored.request_id == request_id:
            return await self.replay_password_change(
                stored.player.name, new_password, address, session_id
            )
        await self._sessions.check(identity)
        confirmed = await self.verify_password(identity.player, password, address)
        password_hash = await self._passwords.hash(new_password, address, is_follow_up=True)
        code = generate_recovery_code()
        replacement = Credentials(password_hash, hash_recovery_code(code), request_id)
        change = await self._database.write(
            credentials.set_password, confirmed, replacement, session_id
        )
        if change is None:
            raise build_conflict_error()
        return await self.rotate_session(
            change.player, RevocationCause.PASSWORD_CHANGED, session_id
        ), code

    async def delete(self, player: Player, request_id: str, password: str, address: str) -> None:
        """Delete an account, or a guest, who has no `password`."""
        if not player.guest:
            await self.verify_password(player, password, address)
        delete_row = players.delete_guest if player.guest else players.delete
        await self._blocks.erase(player.id)
        stored = await self._database.write(delete_row, player.id, request_id)
        if stored is None:
            raise build_conflict_error()
        await self._sessions.revoke_older(stored)

    async def verify_password(self, player: Player, password: str, address: str) -> StoredPlayer:
        """Check a signed-in player's password, before a change that needs it."""
        check_is_account(player)
        stored = await self._database.read(players.get_by_id, player.id)
        if stored and stored.deleted:  # An earlier deletion stopped before the revocation.
            await self._sessions.revoke_older(stored)
        password_hash = stored.password_hash if stored else None
        # Counted by id, so that failed sign-ins under the name do not lock the owner out.
        await self._passwords.check(password, password_hash, player.id, address)
        assert stored is not None
        return stored

    async def _authenticate(self, raw_name: str, password: str, address: str) -> StoredPlayer:
        name = normalize_name(raw_name)
        stored = await self._database.read(
            players.get_by_current_or_former_name, compute_name_key(name)
        )
        await self._passwords.check(
            password, stored.password_hash if stored else None, _build_attempts_key(name), address
        )
        assert stored is not None
        return stored

    async def _replace_code(self, stored: StoredPlayer) -> str:
        code = generate_recovery_code()
        if not await self._database.write(
            players.set_recovery_hash, stored.id, stored.generation, hash_recovery_code(code)
        ):
            raise build_conflict_error()
        return code

    async def rotate_session(
        self, stored: StoredPlayer, cause: RevocationCause | None = None, session_id: str = ""
    ) -> Session:
        """Issue a session of the stored generation, and revoke older ones. Default: a new id."""
        generation = await self._sessions.revoke_older(stored, cause)
        # Hashing is slow. A change that came meanwhile is in SQL by now, and a later one will
        # raise the generation past this one.
        current = await self._database.read(players.get_by_id, stored.id)
        if current is None or current.generation != stored.generation:
            raise build_conflict_error()
        if current.banned:
            raise RequestError(
                Reason.BANNED, MessageTemplate("account_banned", "this account is banned")
            )
        return self._sessions.open(Identity(stored.player, generation, session_id or generate_id()))


def _build_guest_name(player_id: str) -> str:
    return f"Guest {player_id[:4]}"


def _build_attempts_key(name: str) -> str:
    return f"named {compute_name_key(name)}"


def _build_guests_only_error() -> RequestError:
    return RequestError(
        Reason.BAD_REQUEST,
        MessageTemplate("register_guests_only", "only a guest can become an account"),
    )


def build_conflict_error() -> RequestError:
    return RequestError(
        Reason.TRY_AGAIN,
        MessageTemplate("account_conflict", "the account has just changed: try again"),
    )


def build_bots_only_error() -> RequestError:
    return RequestError(
        Reason.BOTS_ONLY, MessageTemplate("bots_only", "this is only for a bot account")
    )


def check_is_account(player: Player) -> None:
    if player.guest:
        raise RequestError(
            Reason.ACCOUNTS_ONLY,
            MessageTemplate("account_required", "this needs an account: register, or sign in"),
        )
