"""One word has one meaning. `lint` checks the direction of imports."""

import ast
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def definitions(folder):
    for path in sorted((ROOT / folder).rglob("*.py")):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            yield str(path.relative_to(ROOT)), node


def test_no_class_name_means_two_things():
    files = defaultdict(list)
    for folder in ("core", "addon", "tools"):
        for path, node in definitions(folder):
            if isinstance(node, ast.ClassDef):
                files[node.name.lstrip("_")].append(path)
    assert len(files) > 100
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}


@pytest.mark.parametrize("package", ["core/geometry", "core/scene", "core/layout"])
def test_a_package_names_each_constant_once(package):
    files = defaultdict(list)
    for path, node in definitions(package):
        for target in node.targets if isinstance(node, ast.Assign) else ():
            for name in ast.walk(target):
                if isinstance(name, ast.Name) and name.id.isupper():
                    files[name.id].append(path)
    assert len(files) > 10
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}


def test_pip_installs_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    folders = [path.parent.relative_to(ROOT) for top in ("addon", "core") for path in (ROOT / top).rglob("__init__.py")]
    assert sorted(listed) == sorted(["likewise", *(".".join(("likewise", *folder.parts)) for folder in folders)])
