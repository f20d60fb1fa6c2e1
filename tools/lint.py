"""Run ruff on everything, and mypy and import-linter on the source."""

import subprocess
import sys
import tempfile
from pathlib import Path

from .dev import ROOT

CONFIG = ROOT / "pyproject.toml"


def run(program: str, *arguments: str, folder: Path | str = ROOT) -> int:
    """A program of this environment."""
    return subprocess.run([Path(sys.executable).with_name(program), *arguments], cwd=folder).returncode


def main() -> int:
    with tempfile.TemporaryDirectory() as parent:
        # Both take a package's name from its folder.
        Path(parent, "likewise").symlink_to(ROOT)
        types = run(
            "mypy", f"--config-file={CONFIG}", f"--cache-dir={ROOT / '.mypy_cache'}", "-p", "likewise", folder=parent
        )
        imports = run("lint-imports", str(CONFIG), "--no-cache", "--no-logo", folder=parent)
    return max(run("ruff", "check"), run("ruff", "format", "--check"), types, imports)


if __name__ == "__main__":
    sys.exit(main())
