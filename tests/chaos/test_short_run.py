from tests.chaos.faults import BLACKOUTS, FAULTS, build_schedule
from tests.chaos.run import run_chaos
from tests.chaos.topology import run_topology


async def test_each_fault_kind_causes_no_violation(tmp_path, postgres):
    planned = build_schedule(seed=1, count=len(FAULTS), max_seconds=0.5)
    async with run_topology(tmp_path, postgres) as topology:
        violations, matches, statistics = await run_chaos(topology, 1, planned, matches=10)
    assert violations == []
    assert matches >= 10
    assert statistics["acknowledged_moves"] > matches
    assert statistics["turns_told"] > 0
    assert statistics["tournaments"] > 0


def test_schedule_is_deterministic_and_covers_every_fault_kind():
    assert build_schedule(1, 200, 3) == build_schedule(1, 200, 3) != build_schedule(2, 200, 3)
    assert {name for name, _ in build_schedule(1, 200, 3)} == {*FAULTS, *BLACKOUTS}
    assert {name for name, _ in build_schedule(1, len(FAULTS), 3)} == {*FAULTS}
