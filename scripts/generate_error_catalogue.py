"""Extracts each `MessageTemplate`'s id and English text into en/errors.toml. `--check` compares."""

import ast
import json
import sys
from pathlib import Path
from typing import Final

ROOT: Final = Path(__file__).parents[1]
CATALOGUE: Final = ROOT / "libs/i18n/goldtower_i18n/en/errors.toml"
HEADER: Final = "# Generated from the source by `make generated`. Do not edit.\n\n[messages]\n"


def extract_templates() -> dict[str, str]:
    templates: dict[str, str] = {}
    for file in (*ROOT.glob("libs/**/*.py"), *ROOT.glob("services/**/*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Call(
                    ast.Name("MessageTemplate"),
                    [ast.Constant(str(message_id)), ast.Constant(str(template))],
                ) if templates.setdefault(message_id, template) != template:
                    sys.exit(
                        f"{file}:{node.lineno}: the id {message_id} has another text elsewhere"
                    )
    return templates


def render_catalogue() -> str:
    entries = sorted(extract_templates().items())
    return HEADER + "".join(f"{key} = {json.dumps(template)}\n" for key, template in entries)


if __name__ == "__main__":
    if "--check" not in sys.argv:
        CATALOGUE.write_text(render_catalogue(), "utf-8")
    elif CATALOGUE.read_text("utf-8") != render_catalogue():
        sys.exit(f"{CATALOGUE.name} is stale. Run: make generated")
