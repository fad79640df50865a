"""Orders the tests, and distributes them over the workers of `pytest --dist loadfile`.

Each worker has its own `shared_deployment`, which uses about 5% of a core even while idle. Its
tests therefore run last, and no worker starts one before the other tests have been handed out.
"""

from functools import cached_property
from itertools import groupby

import pytest
from xdist.scheduler import LoadFileScheduling


class OrderedFileScheduling(LoadFileScheduling):
    """A unit of work is a run of consecutive tests of one file, so a file may be two units."""

    @cached_property
    def _unit_by_node_id(self):
        runs = groupby(self.collection, key=super()._split_scope)
        return {node_id: str(index) for index, (_, run) in enumerate(runs) for node_id in run}

    def _split_scope(self, nodeid):
        return self._unit_by_node_id[nodeid]


def pytest_xdist_make_scheduler(config, log):
    if config.getoption("dist") != "loadfile":
        return None
    config.option.loadscopereorder = False  # It would sort the units by their number of tests.
    return OrderedFileScheduling(config, log)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=_uses_shared_deployment)


def _uses_shared_deployment(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return "shared_deployment" in (*item.fixturenames, parameters.get("sql_deployment"))
