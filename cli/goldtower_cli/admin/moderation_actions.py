"""The operator's moderation actions. Each returns the message to print."""

from goldtower_backend.lineup import is_id
from goldtower_backend.redis.store import Store
from goldtower_game.admin import moderation
from goldtower_game.sql.database import Database


async def ban_player(
    store: Store, database: Database, name_or_id: str, undo: bool, only_id: bool, reason: str
) -> str:
    name = ""
    if not (undo or only_id or is_id(name_or_id)):  # Only a search by name finds a guest.
        player = await moderation.resolve_player(store, database, name_or_id)
        name_or_id, name, only_id = player.id, player.name, True
    player_label = await moderation.set_banned(
        store, database, name_or_id, not undo, only_id, reason, name
    )
    return f"{player_label} is {'no longer ' * undo}banned."


async def rename_player(
    store: Store, database: Database, name_or_id: str, name: str, only_id: bool, reason: str
) -> str:
    player = await moderation.resolve_player(store, database, name_or_id, only_id)
    name = await moderation.rename_player(store, database, player, name, reason)
    return f"{player.name} ({player.id}) is now called {name}."


async def abort_match(
    store: Store, database: Database, match_id_or_room_code: str, reason: str
) -> str:
    is_stored = await moderation.abort_by_id_or_code(store, database, match_id_or_room_code, reason)
    log_warning = "" if is_stored else " It is not in the log: the database cannot be used."
    return f"The match is called off.{log_warning}"


async def close_report(store: Store, database: Database, report_id: int, reason: str) -> str:
    await moderation.close_report(database, report_id, reason)
    return f"Report {report_id} is closed."
