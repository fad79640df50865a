"""Renders the deployment files with the real kubectl and docker-compose."""

import json
import os
import subprocess
from copy import deepcopy
from functools import cache
from pathlib import Path

import yaml

from goldtower_cli.stack.conda_forge import fetch_package

ROOT = Path(__file__).parents[2]
K8S = ROOT / "deploy" / "k8s"


async def fetch_program(name, package=None):
    """Return conda-forge's `name`. A `kubectl` on PATH may be another version, or a wrapper."""
    return await fetch_package(package or name, "", print) / name


def run_process(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@cache
def _render_manifests(kubectl, directory):
    return list(yaml.safe_load_all(run_process(kubectl, "kustomize", directory, env={})))


class Manifests(list):
    @classmethod
    async def from_directory(cls, directory):
        return cls(
            deepcopy(
                _render_manifests(await fetch_program("kubectl", "kubernetes-client"), directory)
            )
        )

    def filter_by_kind(self, *kinds):
        return [each for each in self if each["kind"] in kinds]

    def find_by_name(self, name, *kinds):
        (found,) = (
            each for each in self.filter_by_kind(*kinds) if each["metadata"]["name"] == name
        )
        return found

    def get_pod_template(self, name):
        return self.find_by_name(name, "Deployment", "StatefulSet")["spec"]["template"]


async def read_compose_services(home, **variables):
    """Return Compose's resolved services, with `variables` in the `.env` file."""
    compose, file = await fetch_program("docker-compose"), home / ".env"
    file.write_text("".join(f"{name}='{value}'\n" for name, value in variables.items()))
    command = [compose, "--env-file", file, "config", "--format=json"]
    services = json.loads(run_process(*command, cwd=ROOT, env={"HOME": str(home)}))["services"]
    for service in services.values():
        named = service.get("environment", {}).items()
        service["environment"] = {name: value for name, value in named if value is not None}
    return services


def write_overlay(directory, components):
    """Write a Kustomize overlay of the base and `components` to `directory`, and return it."""
    kustomization = {
        "namespace": "goldtower",
        "resources": [os.path.relpath(K8S / "base", directory)],
        "components": [
            os.path.relpath(K8S / "components" / name, directory) for name in components
        ],
    }
    (directory / "kustomization.yaml").write_text(yaml.safe_dump(kustomization))
    return directory


def generate_secret(**variables):
    lines = run_process(K8S / "new-secret.sh", env={"PATH": os.defpath, **variables}).splitlines()
    return dict(line.split("=", 1) for line in lines)
