from benchmarks.calls.contract import list_rpcs
from benchmarks.calls.scenarios import SCENARIOS


def test_every_rpc_has_a_benchmark_scenario():
    assert sorted(rpc.name for rpc in list_rpcs()) == sorted(SCENARIOS)
