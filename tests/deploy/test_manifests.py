"""The Kubernetes manifests are valid, and consistent with the code."""

import re

import pytest
import yaml

from goldtower_backend.settings import ServiceSettings
from goldtower_backend.tasks import TaskQueue, get_queue_name
from tests.deploy.api_server import run_api_server
from tests.deploy.manifests import (
    K8S,
    ROOT,
    Manifests,
    generate_secret,
    read_compose_services,
    write_overlay,
)
from tests.deploy.node import SETTINGS, get_default_ports

CUSTOM_KINDS = {
    "gateway.envoyproxy.io/v1alpha1": ["BackendTrafficPolicy"],
    "gateway.networking.k8s.io/v1": ["Gateway", "GRPCRoute", "HTTPRoute"],
    "keda.sh/v1alpha1": ["ScaledObject", "TriggerAuthentication"],
    "monitoring.coreos.com/v1": ["PodMonitor", "PrometheusRule"],
}


def build_stub_definition(api_version, kind):
    """Return a CRD that accepts any fields, so that only `kind` and the version are validated."""
    group, version = api_version.split("/")
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    schema = {"openAPIV3Schema": anything}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": f"{kind.lower()}s.{group}",
            "annotations": {"api-approved.kubernetes.io": "unapproved, a stand-in"},
        },
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
        },
    }


@pytest.fixture
async def api(tmp_path):
    async with run_api_server(tmp_path) as server:
        yield server


@pytest.fixture
async def production():
    return await Manifests.from_directory(K8S / "overlays" / "production")


def build_bare_pod(workload):
    """Return the Pod that `workload` would create. Pod security is enforced only on Pods."""
    template = workload["spec"]["template"]
    claims = [
        {"name": claim["metadata"]["name"], "persistentVolumeClaim": {"claimName": "any"}}
        for claim in workload["spec"].get("volumeClaimTemplates", [])
    ]
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": template["metadata"] | workload["metadata"],
        "spec": template["spec"] | {"volumes": template["spec"].get("volumes", []) + claims},
    }


def assert_admitted(api, manifests):
    assert not api.apply_strictly(manifests.filter_by_kind("Namespace"), keep=True)
    pods = map(build_bare_pod, manifests.filter_by_kind("Deployment", "StatefulSet"))
    assert not api.apply_strictly([*manifests, *pods])


async def test_api_server_admits_overlays_and_rejects_invalid_objects(api, production, tmp_path):
    local = await Manifests.from_directory(K8S / "overlays" / "local")
    assert_admitted(api, local)  # With no operator.
    assert_admitted(api, await Manifests.from_directory(K8S / "overlays" / "club"))
    api.install_definitions(
        [
            build_stub_definition(group, kind)
            for group, kinds in CUSTOM_KINDS.items()
            for kind in kinds
        ]
    )
    assert_admitted(api, production)
    envoy = await Manifests.from_directory(K8S / "overlays" / "envoy-gateway")
    assert not api.apply_strictly([each for each in envoy if each not in production])
    assert_admitted(
        api, await Manifests.from_directory(write_overlay(tmp_path, ["prometheus-operator"]))
    )

    game = local.find_by_name("game", "Deployment")
    assert "replica" in api.apply_strictly([game | {"spec": game["spec"] | {"replica": 1}}])
    del local.get_pod_template("game")["spec"]["containers"][0]["securityContext"]
    assert "would violate PodSecurity" in api.apply_strictly([game])
    assert "forbidden: violates PodSecurity" in api.apply_strictly([build_bare_pod(game)])


async def test_managed_stores_need_only_their_urls(tmp_path):
    manifests = await Manifests.from_directory(write_overlay(tmp_path, []))
    assert not manifests.filter_by_kind("StatefulSet")
    assert "-password" not in yaml.safe_dump_all(manifests)
    secret = generate_secret(
        REDIS_URL="rediss://managed", DATABASE_URL="postgresql://managed/a?b=c"
    )
    assert secret["redis-url"] == "rediss://managed"
    assert secret["database-url"] == "postgresql://managed/a?b=c"


def test_secrets_are_not_checked_in_and_are_random(production):
    assert not production.filter_by_kind("Secret")
    assert not set(generate_secret().values()) & set(generate_secret().values())


def test_postgres_settings_match_the_secret_url(production):
    (container,) = production.get_pod_template("postgres")["spec"]["containers"]
    secret = generate_secret()
    user, database, password = (
        each.get("value") or secret[each["valueFrom"]["secretKeyRef"]["key"]]
        for each in container["env"]
    )
    assert secret["database-url"] == f"postgresql://{user}:{password}@postgres:5432/{database}"


@pytest.mark.parametrize("name", SETTINGS)
def test_a_pod_declares_the_ports_and_variables_of_its_service(production, name):
    pod = production.get_pod_template(name)["spec"]
    (container,) = pod["containers"]
    http_ports = [each["value"] for each in container["env"] if each["name"].endswith("HTTP_PORT")]
    assert {port["containerPort"] for port in container["ports"]} == {
        *get_default_ports(name).values(),
        *map(int, http_ports),
    }
    assert {each["name"] for each in container["env"]} <= list_setting_variables(SETTINGS[name])
    assert pod["enableServiceLinks"] is False


def test_web_pod_has_no_secret(production):
    assert "secretKeyRef" not in yaml.safe_dump(production.get_pod_template("web"))


def test_the_game_and_the_notifier_read_the_same_secrets(production):
    game, notifier = (
        [
            each
            for each in production.get_pod_template(name)["spec"]["containers"][0]["env"]
            if "valueFrom" in each
        ]
        for name in ("game", "notifier")
    )
    assert [each["name"] for each in game if each not in notifier] == ["GOLDTOWER_OTHER_SECRET"]
    keys = {each["valueFrom"]["secretKeyRef"]["key"] for each in notifier}
    assert keys - generate_secret().keys() == {"smtp-url"}
    assert generate_secret(SMTP_URL="smtps://a:b=c@mail")["smtp-url"] == "smtps://a:b=c@mail"


def matches_selector(selector, labels):
    barred = any(
        (labels.get(each["key"]) in each["values"]) != (each["operator"] == "In")
        for each in selector.get("matchExpressions", [])
    )
    return selector.get("matchLabels", {}).items() <= labels.items() and not barred


def test_only_notifier_has_mail_and_push_egress_and_postgres_admits_it(production):
    def labels(name):
        return production.get_pod_template(name)["metadata"]["labels"]

    def ports_out(name):
        specs = (policy["spec"] for policy in production.filter_by_kind("NetworkPolicy"))
        applying = (spec for spec in specs if matches_selector(spec["podSelector"], labels(name)))
        rules = (rule for spec in applying for rule in spec.get("egress", []))
        return {port["port"] for rule in rules for port in rule["ports"]}

    outside = {25, 443, 465, 587}
    assert ports_out("notifier") == {53, 4317, 4318, 5432, 6379, *outside}
    assert [name for name in SETTINGS if ports_out(name) & outside] == ["notifier"]
    (rule,) = production.find_by_name("postgres", "NetworkPolicy")["spec"]["ingress"]
    peers = [peer["podSelector"] for peer in rule["from"]]
    let_in = [
        name for name in SETTINGS if any(matches_selector(peer, labels(name)) for peer in peers)
    ]
    assert let_in == ["game", "notifier"]


def test_gateway_routes_the_socket_and_every_service_to_the_games_http_port(production):
    page_rule, *api_rules = production.find_by_name("web", "HTTPRoute")["spec"]["rules"]
    protos = "".join(file.read_text() for file in (ROOT / "proto/goldtower/v1").glob("*.proto"))
    expected = {f"/goldtower.v1.{name}" for name in re.findall(r"(?m)^service (\w+)", protos)}
    paths = {match["path"]["value"] for rule in api_rules for match in rule["matches"]}
    assert paths == {"/v1/socket", *expected}
    ports = production.find_by_name("game", "Service")["spec"]["ports"]
    (http_port,) = (port["port"] for port in ports if port["name"] == "http")
    for rule in api_rules:
        assert rule["backendRefs"] == [{"name": "game", "port": http_port}]
        assert rule["filters"] == page_rule["filters"]
    (ingress,) = production.find_by_name("game", "NetworkPolicy")["spec"]["ingress"]
    assert {"port": http_port} in ingress["ports"]


async def test_envoy_gateway_has_one_listener_and_no_timeout():
    manifests = await Manifests.from_directory(K8S / "overlays" / "envoy-gateway")
    (gateway,) = manifests.filter_by_kind("Gateway")
    (listener,) = gateway["spec"]["listeners"]
    assert listener["tls"]["certificateRefs"] == [{"name": "goldtower-tls"}]
    grpc, page = (manifests.filter_by_kind(kind)[0]["spec"] for kind in ("GRPCRoute", "HTTPRoute"))
    assert grpc["parentRefs"] == page["parentRefs"] == [{"name": gateway["metadata"]["name"]}]
    assert not {*grpc["hostnames"]} & {*page["hostnames"]}  # Or only one would be accepted.
    policy = manifests.find_by_name("streams", "BackendTrafficPolicy")["spec"]
    assert [target["name"] for target in policy["targetRefs"]] == [gateway["metadata"]["name"]]
    assert policy["timeout"]["http"]["requestTimeout"] == "0s"


async def test_club_overlay_proxy_matches_compose(tmp_path):
    club = await Manifests.from_directory(K8S / "overlays" / "club")
    services = await read_compose_services(
        tmp_path, COMPOSE_PROFILES="public", GOLDTOWER_DOMAIN="play.example.com"
    )
    maps = {each["metadata"]["name"]: each["data"] for each in club.filter_by_kind("ConfigMap")}
    pod, proxy = club.get_pod_template("proxy")["spec"], services["proxy"]
    (container,), (routes,) = pod["containers"], pod["volumes"]
    assert container["image"] == proxy["image"]
    assert maps[container["envFrom"][0]["configMapRef"]["name"]] == proxy["environment"]
    shipped = (ROOT / proxy["volumes"][0]["source"]).read_text()
    assert maps[routes["configMap"]["name"]] == {"routes.yml": shipped}
    targets = {port["name"]: port["containerPort"] for port in container["ports"]}
    published = club.find_by_name("proxy", "Service")["spec"]["ports"]
    assert {port["port"]: targets[port["targetPort"]] for port in published} == {
        int(port["published"]): port["target"] for port in proxy["ports"]
    }
    for name in ("game", "web"):
        (variable,) = (key for key in services[name]["environment"] if "TRUSTED" in key)
        given = club.get_pod_template(name)["spec"]["containers"][0]["env"]
        assert {"name": variable, "value": services[name]["environment"][variable]} in given


@pytest.mark.parametrize("name", ["club", "production"])
async def test_public_overlay_sets_the_public_url_from_its_host(name):
    config_maps = (await Manifests.from_directory(K8S / "overlays" / name)).filter_by_kind(
        "ConfigMap"
    )
    urls = [each["data"].get("GOLDTOWER_PUBLIC_URL") for each in config_maps]
    assert [*filter(None, urls)] == ["https://play.example.com"]


def test_each_shared_setting_is_read_by_some_service(production):
    (settings,) = production.filter_by_kind("ConfigMap")
    assert settings["data"].keys() <= list_setting_variables(*SETTINGS.values())


def list_setting_variables(*kinds):
    return {f"GOLDTOWER_{field.upper()}" for kind in kinds for field in kind.model_fields}


def test_every_selector_matches_a_pod(production):
    workloads = production.filter_by_kind("Deployment", "StatefulSet")
    pods = [each["spec"]["template"]["metadata"]["labels"] for each in workloads]
    pods.append({"gateway.networking.k8s.io/gateway-name": "goldtower"})  # Its controller's.
    selectors = [service["spec"]["selector"] for service in production.filter_by_kind("Service")]
    for selector in [*selectors, *find_pod_selectors(production)]:
        assert any(selector.items() <= labels.items() for labels in pods), selector


def find_pod_selectors(part):
    if isinstance(part, dict):
        if "matchLabels" in part:
            yield part["matchLabels"]
        part = [value for key, value in part.items() if key != "namespaceSelector"]
    if isinstance(part, list):
        for each in part:
            yield from find_pod_selectors(each)


def test_workers_scale_on_the_celery_queues(production):
    triggers = production.find_by_name("ai", "ScaledObject")["spec"]["triggers"]
    lists = [trigger["metadata"]["listName"] for trigger in triggers]
    lanes = TaskQueue.QUICK, TaskQueue.HARD, TaskQueue.HINTS  # A review can wait.
    assert lists == [get_queue_name(ServiceSettings(), lane) for lane in lanes]


async def test_operator_alerts_match_plain_prometheus(tmp_path):
    manifests = await Manifests.from_directory(write_overlay(tmp_path, ["prometheus-operator"]))
    plain = yaml.safe_load((ROOT / "deploy" / "monitoring" / "alerts.yml").read_text())
    assert manifests.find_by_name("goldtower", "PrometheusRule")["spec"] == plain, (
        "run deploy/k8s/components/prometheus-operator/copy-alerts.sh"
    )
