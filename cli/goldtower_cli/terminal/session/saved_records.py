"""The records saved on this machine, and the matches whose results are still to be shown."""

from pathlib import Path

from goldtower_cli.runtime.directories import get_player_directory, write_private_file


def save_record(match_id: str, record: str) -> Path:
    file = get_player_directory() / "records" / f"{_sanitize_file_name(match_id)}.json"
    write_private_file(file, record)
    return file


class UnreportedMatches:
    """The on-disk set of matches whose results a player has not seen."""

    def __init__(self, player_id: str) -> None:
        self._directory = get_player_directory() / "unreported" / _sanitize_file_name(player_id)

    def add(self, match_id: str, seed_hash: str) -> None:
        """Add a match, keeping the first `seed_hash` seen, which verification must use."""
        if not self._get_path(match_id).exists():
            write_private_file(self._get_path(match_id), seed_hash)

    def remove(self, match_id: str) -> None:
        self._get_path(match_id).unlink(missing_ok=True)

    def read_seed_hashes(self) -> dict[str, str]:
        """Return each match's seed hash, by match id."""
        return {
            file.stem: file.read_text("utf-8", "replace") for file in self._directory.glob("*.txt")
        }

    def _get_path(self, match_id: str) -> Path:
        return self._directory / f"{_sanitize_file_name(match_id)}.txt"


def _sanitize_file_name(identifier: str) -> str:
    return "".join(filter(str.isalnum, identifier))
