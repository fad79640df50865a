"""How a checkout is installed and compiled."""

import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest

import hatch_build
from scripts.run_uv import build_uv_environment
from tests.deploy.manifests import ROOT, run_process
from tests.support.waiting import wait_until


@pytest.mark.parametrize(
    ("lock", "sign"), [("requirements.lock", "://"), ("package-lock.json", '"resolved": "http')]
)
def test_lock_file_has_no_registry_url(lock, sign):
    text = (ROOT / lock).read_text()
    assert sign not in text


def test_image_and_package_require_the_project_python():
    version = (ROOT / ".python-version").read_text().strip()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["requires-python"] == f">={version}"
    assert {*re.findall(r"FROM python:([\d.]+)", (ROOT / "deploy/Dockerfile").read_text())} == {
        version
    }


def test_uv_defaults_to_the_pip_index(tmp_path, monkeypatch):
    settings = tmp_path / "pip.conf"
    settings.write_text("[global]\nindex-url = file:///a\n[install]\nfind-links =\n /b\n /c\n")
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(settings))
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", "file:///pips")
    monkeypatch.setenv("UV_EXTRA_INDEX_URL", "file:///own")
    variables = build_uv_environment()
    found = [variables[f"UV_{name}"] for name in ("INDEX_URL", "FIND_LINKS", "EXTRA_INDEX_URL")]
    assert found == ["file:///a", "/b,/c", "file:///own"]


async def test_compiled_copy_is_imported_only_when_complete_and_current(tmp_path):
    assert hatch_build.can_compile(), "there is no C compiler"
    for package in (*hatch_build.PACKAGES, "scripts"):
        shutil.copytree(ROOT / package, tmp_path / package)
    recipe, venv = Path(shutil.copy(ROOT / "hatch_build.py", tmp_path)), tmp_path / "venv"
    run_process(sys.executable, "-m", "venv", "--without-pip", venv)
    packages = Path(sysconfig.get_path("purelib", vars={"base": venv}))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python, copy = venv / "bin" / "python", venv / "compiled"

    edited = (tmp_path / "hatch_build.py").stat().st_mtime

    def is_imported():
        return str(copy) in run_process(python, "-c", "import sys; print(sys.path)")

    async def interrupt_a_compile():
        with subprocess.Popen([python, recipe], start_new_session=True) as compiling:  # noqa: ASYNC220
            await wait_until((copy / "started").exists)
            os.killpg(compiling.pid, signal.SIGKILL)

    await interrupt_a_compile()
    assert not is_imported()
    (copy / "started").rename(copy / "built")  # What a compile does last.
    assert is_imported()
    assert run_process(python, recipe) == ""
    assert is_imported()
    os.utime(copy / "built", (edited - 0.001,) * 2)
    assert not is_imported()
    await interrupt_a_compile()
    assert not (copy / "built").exists()
