"""The Python client of the goldtower service. Its messages are in `goldtower.v1`."""

from goldtower_sdk.attendance import Attendance
from goldtower_sdk.client import Client
from goldtower_sdk.errors import ServiceError
from goldtower_sdk.events import read_event
from goldtower_sdk.tournament_changes import apply_tournament_change
from goldtower_sdk.views import read_view

__all__ = [
    "Attendance",
    "Client",
    "ServiceError",
    "apply_tournament_change",
    "read_event",
    "read_view",
]
