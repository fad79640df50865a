"""Translating Typer's own texts: the headings of a command's help, and its usage errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

import typer
from typer.core import TyperCommand, TyperGroup

from goldtower_cli.runtime.localization import LANGUAGE, tr

# Typer has no public name for it, and its versions keep it in different packages.
_UsageError: Final[Any] = typer.BadParameter.__base__
_IS_TRANSLATED: Final = LANGUAGE != "en"


class InvalidValueError(typer.BadParameter):
    """An argument that failed a custom validator. The message is already translated."""


class LocalizedCommand(TyperCommand):
    """A command whose help and usage errors are translated."""

    def get_usage(self, ctx: Any) -> str:
        return _translate_usage(super().get_usage(ctx))

    def get_help_option(self, ctx: Any) -> Any:
        return _translate_help_option(super().get_help_option(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _translate_usage_errors(ctx):
            return super().parse_args(ctx, args)


class LocalizedGroup(TyperGroup):
    """A group of commands whose help and usage errors are translated."""

    def get_usage(self, ctx: Any) -> str:
        return _translate_usage(super().get_usage(ctx))

    def get_help_option(self, ctx: Any) -> Any:
        return _translate_help_option(super().get_help_option(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args:  # The help, which Typer raises as an error.
            return super().parse_args(ctx, args)
        with _translate_usage_errors(ctx):
            return super().parse_args(ctx, args)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if _IS_TRANSLATED and self.get_command(ctx, args[0]) is None:
            ctx.fail(tr("usage.no_command", name=repr(args[0])))
        return super().resolve_command(ctx, args)


def _translate_usage(usage: str) -> str:
    """Translate the usage line and the formatter's headings.

    Help and errors both begin with the usage, so only they incur the formatter's import time.
    """
    if _IS_TRANSLATED:
        from typer import rich_utils

        rich_utils.ARGUMENTS_PANEL_TITLE = tr("usage.arguments")
        rich_utils.OPTIONS_PANEL_TITLE = tr("usage.options")
        rich_utils.COMMANDS_PANEL_TITLE = tr("usage.commands")
        rich_utils.ERRORS_PANEL_TITLE = tr("usage.error")
        rich_utils.REQUIRED_LONG_STRING = tr("usage.required")
        rich_utils.DEFAULT_STRING = tr("usage.default", value="{}")
        rich_utils.ENVVAR_STRING = tr("usage.variable", name="{}")
        rich_utils.RICH_HELP = tr("usage.try_help", command="{command_path} {help_option}")
    return usage.replace("Usage:", tr("usage.heading"), 1)


def _translate_help_option(option: Any) -> Any:
    if option:
        option.help = tr("usage.help")
    return option


@contextmanager
def _translate_usage_errors(ctx: Any) -> Iterator[None]:
    try:
        yield
    except _UsageError as error:
        if not _IS_TRANSLATED:
            raise
        ctx.fail(_describe_usage_error(error))


def _describe_usage_error(error: Any) -> str:
    if param := getattr(error, "param", None):
        flag = param.opts[0]
        name = flag if flag.startswith("-") else param.metavar or flag.upper()
        if not error.message:
            return tr("usage.missing", name=name)
        advice = (
            str(error) if isinstance(error, InvalidValueError) else _describe_allowed_range(param)
        )
        return tr("usage.bad_value", name=name) + advice
    if option := getattr(error, "option_name", None):
        return tr("usage.bad_option", name=repr(option))
    return tr("usage.bad_arguments")


def _describe_allowed_range(param: Any) -> str:
    minimum, maximum = getattr(param, "min", None), getattr(param, "max", None)
    return "" if None in (minimum, maximum) else tr("usage.range", least=minimum, most=maximum)
