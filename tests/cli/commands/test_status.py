"""The faults that `goldtower status` derives from the notice and store metrics."""

import pytest
from prometheus_client.samples import Sample

from goldtower_backend.errors import StartupError
from goldtower_cli.stack import disk_space
from goldtower_cli.status.snapshots import MetricsSnapshot
from goldtower_cli.status.summary import PROCESSES, build_summary


def create_sample(name, value=1, **labels):
    return Sample(f"goldtower_{name}", labels, value)


HEALTHY_SAMPLES = [
    create_sample("redis_up"),
    *(create_sample("process_info", process=name) for name in PROCESSES),
]
NOTIFIER = create_sample("process_info", process="notifier")
DUE = create_sample("outbox_deliveries", channel="mail")
FAILING, SENDING = (create_sample("delivery_failing", value, channel="mail") for value in (1, 0))


@pytest.mark.parametrize(
    ("samples", "causes"),
    [
        ([], []),
        ([NOTIFIER, DUE, SENDING], []),
        ([NOTIFIER, FAILING], []),
        ([DUE], ["no notifier is running"]),
        ([NOTIFIER, DUE, FAILING], ["mail deliveries are failing"]),
        (
            [NOTIFIER, DUE, create_sample("outbox_age_seconds", 301, channel="mail")],
            ["a mail delivery has waited 301 s"],
        ),
    ],
)
def test_undelivered_notices_are_reported_as_fault(samples, causes):
    summary = build_summary(
        MetricsSnapshot({"page": HEALTHY_SAMPLES + samples}), MetricsSnapshot({"page": []})
    )
    assert summary.faults == [f"notices are not going out: {cause}" for cause in causes]


@pytest.mark.parametrize(
    ("fault_sample", "fault"),
    [
        (create_sample("store_fault", fault="redis_disk"), "Redis cannot write to its disk"),
        (create_sample("store_fault", fault="redis_memory"), "Redis is at its maxmemory"),
        (create_sample("store_fault", fault="unfinished_restore"), "a restore has not finished"),
        (create_sample("sql_disk_full"), "the database's disk is full"),
    ],
)
def test_store_fault_is_named(fault_sample, fault):
    (actual,) = build_summary(
        MetricsSnapshot({"page": [*HEALTHY_SAMPLES, fault_sample]}), MetricsSnapshot({"page": []})
    ).faults
    assert actual.startswith(fault)


def test_full_disk_is_named_as_the_cause_of_other_failures(tmp_path, monkeypatch):
    assert disk_space.describe_full_disk(tmp_path) == ""
    monkeypatch.setattr(disk_space, "MIN_FREE_BYTES", 2**62)
    expected = f"the disk that holds {tmp_path} is full"
    snapshot = MetricsSnapshot({"page": [*HEALTHY_SAMPLES[1:], create_sample("redis_up", 0)]})
    cause, effect = build_summary(
        snapshot, MetricsSnapshot({}), disk_space.describe_full_disk(tmp_path)
    ).faults
    assert (cause.startswith(expected), effect) == (True, "Redis is unavailable")
    with pytest.raises(StartupError, match=expected), disk_space.explain_full_disk(tmp_path):
        raise ConnectionResetError
