"""What an installation holds, what it needs, and what merely asking for help loads."""

import ast
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "pipeline" / "callroute"

HELP = """
import sys
from callroute.cli import main
main(["--help"], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""


def test_help_imports_no_numeric_stack_and_no_kafka():
    run = subprocess.run([sys.executable, "-c", HELP], capture_output=True, text=True, check=True)
    loaded = set(run.stderr.split())
    assert "callroute.cli.commands.train" in loaded
    assert not loaded & {
        "numpy",
        "scipy",
        "numba",
        "sklearn",
        "torch",
        "aiokafka",
        "faust",
        "aiohttp",
        "rich",
    }


def test_whatever_the_package_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    needs = project["dependencies"] + [
        need for name in extras.keys() - {"test", "dev", "benchmarks"} for need in extras[name]
    ]
    declared = {_plain(re.match(r"[\w.-]+", need)[0]) for need in needs}
    providers = packages_distributions()
    imported = _imported() - sys.stdlib_module_names - {"callroute"}
    # An extra that is not installed cannot say which modules it provides.
    known = imported & providers.keys()
    assert "numba" in known
    assert {module for module in known if not declared & set(map(_plain, providers[module]))} == set()


def test_the_wheel_holds_the_package_with_its_data_and_nothing_else(tmp_path):
    builder = pytest.importorskip("hatchling.builders.wheel").WheelBuilder(str(ROOT))
    [wheel] = builder.build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = (path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    assert held == {path.relative_to(PACKAGE.parent).as_posix() for path in files}
    assert Path(wheel).stat().st_size < 10_000_000


def _plain(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def _imported():
    modules = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    return {module.partition(".")[0] for module in modules}
