"""`goldtower status`: summarize the health of a running installation."""

import time
from contextlib import suppress
from typing import Annotated, Final

import typer

from goldtower_backend.errors import StartupError
from goldtower_cli.commands.admin import DataDirectory
from goldtower_cli.runtime.failure import exit_with_error, sanitize_text

SAMPLE_SECONDS: Final = 2.0
DEFAULT_METRICS_ADDRESSES: Final = "127.0.0.1:9101 127.0.0.1:9102 127.0.0.1:9103"
OPTIONAL_METRICS_ADDRESSES: Final = (
    "127.0.0.1:9104",
    "127.0.0.1:9105",
)  # The gateway and the notifier.


def status(
    pages: Annotated[
        list[str] | None,
        typer.Argument(
            help="Each service's metrics, as HOST:PORT or a URL. Default: this machine's."
        ),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep it up to date until Ctrl-C.")
    ] = False,
    data: DataDirectory = None,
) -> None:
    """Say whether people can play, how fast, and which part is at fault. Exits 1 on a fault."""
    from rich.live import Live
    from rich.text import Text

    from goldtower_cli.stack.data_directory import read_last_settings, resolve_data_directory
    from goldtower_cli.stack.disk_space import describe_full_disk
    from goldtower_cli.status.snapshots import MetricsSnapshot
    from goldtower_cli.status.summary import build_summary

    try:
        data_directory = resolve_data_directory(data)
    except StartupError as error:
        exit_with_error(str(error))
    saved_urls = read_last_settings(data_directory).get("metrics_urls", "")
    if data and not (pages or saved_urls):
        exit_with_error(f"`goldtower up` has not run on {data_directory}")

    def describe_disk_fault() -> str:
        return describe_full_disk(data_directory) if data or (saved_urls and not pages) else ""

    urls = [
        _build_metrics_url(page)
        for page in pages or (saved_urls or DEFAULT_METRICS_ADDRESSES).split()
    ]
    if not (pages or saved_urls):
        optional = MetricsSnapshot.scrape(
            [_build_metrics_url(page) for page in OPTIONAL_METRICS_ADDRESSES]
        )
        urls += [url for url in optional.samples_by_url if url not in optional.unreachable_urls]
    previous_snapshot = MetricsSnapshot.scrape(urls)
    if (
        len(previous_snapshot.unreachable_urls) == len(previous_snapshot.samples_by_url)
        and not watch
    ):
        cause = describe_disk_fault()
        exit_with_error(
            f"no service answers at {', '.join(urls)}"
            + (f": {cause}" if cause else ". Is goldtower up?")
        )
    with suppress(KeyboardInterrupt), Live(auto_refresh=False) as screen:
        while True:
            time.sleep(SAMPLE_SECONDS)
            snapshot = MetricsSnapshot.scrape(urls)
            summary, previous_snapshot = (
                build_summary(
                    snapshot, snapshot.compute_rates_since(previous_snapshot), describe_disk_fault()
                ),
                snapshot,
            )
            text = Text(sanitize_text("\n".join(summary.lines)) + "\n")
            text.highlight_regex(r"(?m)^\S.*", "bold")
            text.highlight_regex(r"(?m)^  !.*", "red")
            if watch and screen.console.is_interactive:
                screen.update(text, refresh=True)
            else:
                screen.console.print(text)
            if not watch:
                raise typer.Exit(bool(summary.faults))


def _build_metrics_url(address: str) -> str:
    return address if address.startswith(("http://", "https://")) else f"http://{address}/metrics"
