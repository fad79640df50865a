"""The constants that a client and the server must agree on."""

from typing import Final

SOCKET_PATH: Final = "/v1/socket"
MAX_REQUEST_BYTES: Final = 16 * 1024
