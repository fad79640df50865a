"""Web Push keys, and the allow-list of endpoints."""

import base64
import hashlib
import re
from typing import Final

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

MAX_ENDPOINT_LENGTH: Final = 2048
_AUTH_BYTES: Final = 16
# Stricter than any parser of URLs, so that none can find another host in it.
_ENDPOINT: Final = re.compile(
    r"https://([A-Za-z0-9.-]+(?::[0-9]{1,5})?)/[\w.~%:/?=&+,;!*@$-]*", re.ASCII
)


def derive_signing_key(secret: str) -> ec.EllipticCurvePrivateKey:
    """Derive the VAPID key from any long `secret`, so that an operator needs no key generator."""
    number = int.from_bytes(hashlib.sha256(secret.encode()).digest()[:31])  # Below the order.
    return ec.derive_private_key(number + 1, ec.SECP256R1())


def derive_public_key(secret: str) -> str:
    point = (
        derive_signing_key(secret)
        .public_key()
        .public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    )
    return base64.urlsafe_b64encode(point).decode().rstrip("=")


def is_listed(endpoint: str, hosts: str) -> bool:
    """Return whether `endpoint` is an https URL at one of `hosts`. Its port must match."""
    found = _ENDPOINT.fullmatch(endpoint) if len(endpoint) <= MAX_ENDPOINT_LENGTH else None
    if found is None:
        return False
    host = found[1].lower().removesuffix(":443")
    listed = (each.removesuffix(":443") for each in hosts.lower().replace(",", " ").split())
    return any(host.endswith(each[1:]) if each[0] == "*" else host == each for each in listed)


def are_browser_keys(p256dh: str, auth: str) -> bool:
    try:
        point = _decode_base64(p256dh)
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        return len(point) == 65 and len(_decode_base64(auth)) == _AUTH_BYTES
    except ValueError:
        return False


def _decode_base64(text: str) -> bytes:
    bare = text.rstrip("=")
    if len(text) - len(bare) > 2:
        raise ValueError
    return base64.b64decode(bare + "=" * (-len(bare) % 4), altchars="-_", validate=True)
