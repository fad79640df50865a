"""The page's files, with its scripts in one file and its style sheets in another.

Unbundled, each load is 134 requests, which cost more CPU than the rest of a typical test. The
whole matches in `test_firefox.py` and `tests/deploy/test_proxy.py` load the files as they ship.
"""

import re
import shutil
import subprocess
from pathlib import Path

from goldtower_web.site import STATIC
from tests.support.fork_server import STATIC_DIRECTORY_VARIABLE

ESBUILD = Path(__file__).parents[2] / "node_modules" / ".bin" / "esbuild"
STYLE_SHEET_LINK = re.compile(r'<link rel="stylesheet" href="(.+?)">')


def build_bundle(output_directory):
    """Return the variables with which a gateway serves the bundle."""
    shutil.copytree(STATIC, output_directory, dirs_exist_ok=True)
    options = "--bundle", "--format=esm", "--charset=utf8"
    script = subprocess.check_output([ESBUILD, STATIC / "js" / "main.js", *options])
    (output_directory / "js" / "main.js").write_bytes(script)

    page = (STATIC / "index.html").read_text()
    style_sheets = [(STATIC / name).read_text() for name in STYLE_SHEET_LINK.findall(page)]
    (output_directory / "css" / "all.css").write_text("\n".join(style_sheets))
    link = '<link rel="stylesheet" href="css/all.css">'
    page = STYLE_SHEET_LINK.sub("", page).replace("<script ", f"{link}<script ")
    (output_directory / "index.html").write_text(page)
    return {STATIC_DIRECTORY_VARIABLE: str(output_directory)}
