"""A push service on loopback. It serves HTTPS, verifies VAPID signatures, and decrypts."""

import base64
import json
import os
import secrets
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import http_ece
import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from goldtower_cli.stack.ports import LOOPBACK
from tests.support.certificates import generate_certificate


def _encode_base64(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class PushSubscriber:
    """One subscription. Each of `messages` is its JSON, with its `ttl` and the signer's `key`."""

    def __init__(self, origin, key_hex="", secret_hex=""):
        self.endpoint = f"{origin}/push/{secrets.token_urlsafe(20)}"
        self._key = ec.derive_private_key(int(key_hex or secrets.token_hex(31), 16), ec.SECP256R1())
        self._secret = bytes.fromhex(secret_hex) or os.urandom(16)
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.p256dh, self.auth = _encode_base64(point), _encode_base64(self._secret)
        self.messages = []
        self.status = 201  # A message is recorded only if the status is 201.
        self.reply_headers = {}
        self.attempts = 0
        self.plain_headers = ""  # The unencrypted request headers.

    async def subscribe(self, client, language="en"):
        return await client.subscribe_to_push(self.endpoint, self.p256dh, self.auth, language)

    def receive(self, origin, headers, body):
        signed = dict(
            part.strip().split("=", 1) for part in headers["Authorization"][6:].split(",")
        )
        point = base64.urlsafe_b64decode(signed["k"] + "==")
        signer = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        key = jwt.Key.load(signer, "ES256")
        jwt.decode(signed["t"], key, ["ES256"], audience=origin, options={"require": ["sub"]})
        text = http_ece.decrypt(body, private_key=self._key, auth_secret=self._secret)
        status = self.status
        self.plain_headers += str(headers)
        if status == 201:
            self.messages.append(
                json.loads(text) | {"ttl": int(headers["TTL"]), "key": signed["k"]}
            )
        self.attempts += 1
        return status


class PushService:
    def __init__(self, directory):
        certificate, self._browsers = generate_certificate(directory, "push"), {}
        self._server = ThreadingHTTPServer((LOOPBACK, 0), self._build_handler())
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*certificate)
        self._server.socket = context.wrap_socket(
            self._server.socket, server_side=True, do_handshake_on_connect=False
        )
        self.host = f"{LOOPBACK}:{self._server.server_port}"
        self.origin = f"https://{self.host}"
        # With these, a notifier trusts the certificate and bypasses any HTTP proxy.
        self.variables = {"REQUESTS_CA_BUNDLE": certificate.chain, "no_proxy": LOOPBACK}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def create_subscriber(self, key_hex="", secret_hex=""):
        browser = PushSubscriber(self.origin, key_hex, secret_hex)
        self._browsers[browser.endpoint] = browser
        return browser

    def _build_handler(service):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                browser = service._browsers.get(service.origin + self.path)
                body = self.rfile.read(int(self.headers["Content-Length"]))
                self.send_response(
                    browser.receive(service.origin, self.headers, body) if browser else 404
                )
                for header in browser.reply_headers.items() if browser else ():
                    self.send_header(*header)
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, *arguments):
                pass

        return Handler
