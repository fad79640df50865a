from collections import defaultdict
from graphlib import TopologicalSorter

import grimp
import pytest


@pytest.mark.parametrize("package", ["goldtower_engine", "goldtower_ai"])
def test_modules_and_packages_have_no_import_cycles(package):
    """Includes type-checking imports, and treats each subpackage as one node among its siblings."""
    graph, dependencies = grimp.build_graph(package, cache_dir=None), defaultdict(set)
    for module in graph.modules:
        for imported in graph.find_modules_directly_imported_by(module):
            dependencies[module].add(imported)
            one, other = module.split("."), imported.split(".")
            for depth in range(2, min(len(one), len(other)) + 1):
                if one[:depth] != other[:depth]:
                    dependencies[".".join(one[:depth])].add(".".join(other[:depth]))
                    break
    assert dependencies
    TopologicalSorter(dependencies).prepare()  # Raises CycleError, which lists the cycle.
