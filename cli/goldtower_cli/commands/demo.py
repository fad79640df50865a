"""`goldtower demo`: one whole match through every service."""


def demo() -> None:
    """Start everything in a temporary directory, and tell one match against a Celery bot."""
    from goldtower_cli.runtime.event_loop import run_or_exit
    from goldtower_cli.stack.demo_match import run_demo

    run_or_exit(run_demo())
