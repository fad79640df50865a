"""Serving the page's files from memory, with their security headers."""

import gzip
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from aiohttp import web

from goldtower_engine import HouseRules
from goldtower_i18n import LANGUAGES, build_public_catalogue, load_catalogue
from goldtower_sdk.pieces import write_rules
from goldtower_web.plain import plain

STATIC: Final = Path(__file__).with_name("static")
BACKGROUND: Final = "#10142e"
TYPES: Final = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}
POLICY: Final = (
    "default-src 'self'",
    "base-uri 'none'",
    "object-src 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # No text can become markup or a script.
    "trusted-types service-worker",  # The one policy, which gives one fixed address.
)
HEADERS: Final = {
    "Content-Security-Policy": "; ".join(POLICY),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # Always revalidated, so no old script outlives an upgrade.
    "Vary": "Accept-Encoding",
}
PUBLIC_FOLDER: Final = "catalogue/"  # Other sites' pages may read its files.
PUBLIC_HEADERS: Final = HEADERS | {
    "Access-Control-Allow-Origin": "*",
    "Cross-Origin-Resource-Policy": "cross-origin",
}


@dataclass(frozen=True)
class File:
    content_type: str
    body: bytes
    gzipped: bytes
    tag: str
    headers: Mapping[str, str]

    @staticmethod
    def of(name: str, body: bytes) -> File:
        tag = f'W/"{hashlib.sha256(body).hexdigest()[:20]}"'
        headers = PUBLIC_HEADERS if name.startswith(PUBLIC_FOLDER) else HEADERS
        return File(TYPES[Path(name).suffix], body, gzip.compress(body), tag, headers)

    async def serve(self, request: web.Request) -> web.Response:
        headers = {**self.headers, "ETag": self.tag}
        if self.tag in request.headers.get("If-None-Match", ""):
            return web.Response(status=304, headers=headers)
        body = self.body
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            body, headers["Content-Encoding"] = self.gzipped, "gzip"
        charset = None if self.content_type == TYPES[".png"] else "utf-8"
        return web.Response(
            body=body, headers=headers, content_type=self.content_type, charset=charset
        )


def _manifest(language: str) -> dict[str, object]:
    """What a phone needs to install the page."""
    texts = load_catalogue(language, "page")
    icons = [
        {"src": f"art/app-{size}.png", "sizes": f"{size}x{size}", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    return {
        "name": texts["title"],
        "short_name": texts["short_title"],
        "description": texts["home.pitch"],
        "lang": language,
        "start_url": "./",
        "display": "standalone",
        "background_color": BACKGROUND,
        "theme_color": BACKGROUND,
        "icons": [{**icon, "type": TYPES[".png"]} for icon in icons],
    }


def routes() -> list[web.RouteDef]:
    bodies = {
        path.relative_to(STATIC).as_posix(): path.read_bytes()
        for path in STATIC.rglob("*")
        if path.suffix in TYPES
    }
    # Inside the page, since a browser would fetch a file of icons again for each one that is drawn.
    icons = bodies.pop("art/icons.svg")
    bodies["index.html"] = bodies["index.html"].replace(b"<!-- art/icons.svg -->", icons)
    bodies["standard-rules.json"] = json.dumps(plain(write_rules(HouseRules()))).encode()
    for language in LANGUAGES:
        texts = json.dumps(load_catalogue(language, "page"), ensure_ascii=False)
        bodies[f"words/{language}.json"] = texts.encode()
        public = json.dumps(build_public_catalogue(language), ensure_ascii=False)
        bodies[f"{PUBLIC_FOLDER}{language}.json"] = public.encode()
        bodies[f"{language}.webmanifest"] = json.dumps(_manifest(language)).encode()
    return [
        web.get(f"/{name.removesuffix('index.html')}", File.of(name, body).serve)
        for name, body in bodies.items()
    ]
