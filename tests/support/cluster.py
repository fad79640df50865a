"""Forms a Redis Cluster from servers on loopback."""

from itertools import pairwise

from redis import Redis, RedisCluster

from goldtower_cli.stack.ports import LOOPBACK, reserve_free_ports
from tests.support.waiting import wait_until

PRIMARY_COUNT = 3
SLOT_COUNT = 16384


def build_node_options():
    """Return the node options that the docs require, with the cluster bus on a free port."""
    return {
        "cluster-enabled": "yes",
        "cluster-port": reserve_free_ports(1)[0],
        "cluster-require-full-coverage": "no",
        "cluster-replica-validity-factor": 0,
        "masterauth": "password",
        "repl-diskless-sync-delay": 0,
    }


def create_node_client(port):
    return Redis(LOOPBACK, port, password="password", decode_responses=True)


async def form_cluster(ports):
    """Make the first `PRIMARY_COUNT` of `ports` primaries, and the rest their replicas."""
    nodes = [create_node_client(port) for port in ports]
    bounds = pairwise(SLOT_COUNT * part // PRIMARY_COUNT for part in range(PRIMARY_COUNT + 1))
    for epoch, (node, (start, end)) in enumerate(zip(nodes, bounds, strict=False), start=1):
        node.execute_command("CLUSTER", "ADDSLOTSRANGE", start, end - 1)
        node.execute_command("CLUSTER", "SET-CONFIG-EPOCH", epoch)
    for number, (node, port) in enumerate(zip(nodes, ports, strict=True)):
        bus = node.config_get("cluster-port")["cluster-port"]
        for other in nodes[:number]:  # A full mesh converges faster than gossip.
            other.execute_command("CLUSTER", "MEET", LOOPBACK, port, bus)

    def do_all_nodes_list(role, count):
        node_lists = [node.execute_command("CLUSTER", "NODES") for node in nodes]
        return all(each.count(role) == count and "handshake" not in each for each in node_lists)

    await wait_until(lambda: do_all_nodes_list("master", len(nodes)))
    for primary, replica in zip(nodes, nodes[PRIMARY_COUNT:], strict=False):
        replica.execute_command("CLUSTER", "REPLICATE", primary.execute_command("CLUSTER", "MYID"))
    await wait_until(lambda: do_all_nodes_list("slave", len(nodes) - PRIMARY_COUNT))
    healthy_flags = ("cluster_state:ok", f"cluster_slots_ok:{SLOT_COUNT}")
    for node in nodes:
        await wait_until(
            lambda n=node: all(w in n.execute_command("CLUSTER", "INFO") for w in healthy_flags)
        )
        await wait_until(
            lambda n=node: n.info("replication").get("master_link_status", "up") == "up"
        )
        node.close()


class BroadcastingCluster(RedisCluster):
    """Sends `KEYS` and `CONFIG SET` to every node. `RedisCluster` sends them to only one."""

    def keys(self, pattern="*"):
        return super().keys(pattern, target_nodes=self.PRIMARIES)

    def config_set(self, name, value):
        return super().config_set(name, value, target_nodes=self.ALL_NODES)
