"""Lists the public matches in progress."""

from typing import NamedTuple

from goldtower_backend.event_loop import map_in_batches
from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_backend.lobby import ClaimStore
from goldtower_game.contract.paging import Page, Paged
from goldtower_game.matches.match import Match, Seat
from goldtower_game.matches.repository import MatchRepository


class ListedMatch(NamedTuple):
    match: Match
    seats: list[Seat]  # As they are shown.


class LiveMatchListing:
    def __init__(self, claims: ClaimStore, matches: MatchRepository) -> None:
        self._claims = claims
        self._matches = matches

    async def list_matches(self, page: Page) -> Paged[ListedMatch]:
        """Return a page of matches. One that has just ended is omitted, so a page can be short."""
        listed = await self._claims.list_public(page.parse_numeric_cursor(), page.fetch_count)
        paged = page.truncate(listed, lambda entry: entry[1])
        matches = await map_in_batches(self._load, (match_id for match_id, _ in paged.entries))
        return Paged([match for match in matches if match], paged.next_cursor)

    async def _load(self, match_id: str) -> ListedMatch | None:
        try:
            loaded = await self._matches.load_if_live(match_id)
        except CorruptDataError, UnsupportedFormatError:
            return None
        if loaded is None:
            await self._claims.unlist(match_id)  # Redis may have lost its end event.
            return None
        return ListedMatch(
            loaded.match, loaded.match.list_visible_seats(await loaded.list_deleted_seats())
        )
