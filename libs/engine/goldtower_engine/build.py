"""Detection of the mypyc-compiled build of the engine."""

from goldtower_engine import hands


def is_compiled() -> bool:
    return not (hands.__file__ or "").endswith(".py")
