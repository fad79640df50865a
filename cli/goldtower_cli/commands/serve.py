"""`goldtower serve`: run one service."""

import asyncio
from enum import StrEnum
from typing import Annotated

import typer

from goldtower_cli.runtime.failure import exit_with_error


class Service(StrEnum):
    GAME = "game"
    MATCHMAKER = "matchmaker"
    AI = "ai"
    WEB = "web"
    NOTIFIER = "notifier"


def serve(service: Annotated[Service, typer.Argument(case_sensitive=False)]) -> None:
    """Run one service, set up by GOLDTOWER_* variables, until SIGTERM."""
    from goldtower_backend.errors import StartupError
    from goldtower_backend.settings import load_settings

    try:
        if service is Service.GAME:
            import uvloop

            from goldtower_game import service as game
            from goldtower_game.settings import GameSettings

            uvloop.run(game.serve(load_settings(GameSettings)))
        elif service is Service.MATCHMAKER:
            from goldtower_matchmaker import service as matchmaker

            asyncio.run(matchmaker.serve(load_settings(matchmaker.MatchmakerSettings)))
        elif service is Service.WEB:
            from goldtower_web import service as web
            from goldtower_web.settings import WebSettings

            asyncio.run(web.serve(load_settings(WebSettings)))
        elif service is Service.NOTIFIER:
            from goldtower_game import notifier
            from goldtower_game.settings import NotifierSettings

            raise typer.Exit(notifier.serve(load_settings(NotifierSettings)))
        else:
            from goldtower_ai import service as ai
            from goldtower_ai.settings import AiSettings

            raise typer.Exit(ai.serve(load_settings(AiSettings)))
    except StartupError as error:
        exit_with_error(str(error))
