"""Write docs/operators/settings.md from the settings classes. With --check, fail if stale."""

import sys
from pathlib import Path

from pydantic import SecretStr
from pydantic.fields import FieldInfo

from goldtower_ai.settings import AiSettings
from goldtower_backend.settings import PREFIX, ServiceSettings
from goldtower_game.settings import GameSettings, NoticeSettings, NotifierSettings
from goldtower_matchmaker.service import MatchmakerSettings
from goldtower_web.settings import WebSettings

PAGE = Path(__file__).parents[1] / "docs" / "operators" / "settings.md"
INTRODUCTION = f"""\
# Settings

<!-- Generated from the code by `make generated`. -->

Each is an environment variable, or a file of that name in the directory `{PREFIX}SECRETS_DIR`.
Spaces and quotes around a value are ignored, except in the two secrets and the push key.
`goldtower up` passes them on, but chooses the services' addresses and ports itself.
"""
SECTIONS: dict[str, type[ServiceSettings]] = {
    "Every service (`web` ignores those of Redis)": ServiceSettings,
    "game and notifier": NoticeSettings,
    "game": GameSettings,
    "notifier": NotifierSettings,
    "matchmaker": MatchmakerSettings,
    "ai": AiSettings,
    "web": WebSettings,
}


def format_row(name: str, field: FieldInfo) -> str:
    default = field.default
    if isinstance(default, SecretStr):
        default = default.get_secret_value()
    shown = f"`{default}`" if default not in (None, "") else "none"
    if name == "database_url":  # The default depends on the user's home directory.
        shown = "`~/.local/share/goldtower/server/goldtower.db`"
    return f"| `{PREFIX}{name.upper()}` | {shown} | {field.description} |\n"


def render_page() -> str:
    text = INTRODUCTION
    for title, settings_class in SECTIONS.items():
        text += f"\n## {title}\n\n| variable | default | meaning |\n|---|---|---|\n"
        bases = [
            each
            for each in SECTIONS.values()
            if each is not settings_class and issubclass(settings_class, each)
        ]
        for name, field in settings_class.model_fields.items():
            if not any(name in base.model_fields for base in bases):
                text += format_row(name, field)
    return text


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PAGE.write_text(render_page(), "utf-8")
    elif PAGE.read_text("utf-8") != render_page():
        sys.exit(f"{PAGE.name} is stale. Run: make generated")
