"""Run ruff on everything and mypy on the source."""

import subprocess
import sys
import tempfile
from pathlib import Path

from .dev import ROOT


def main() -> int:
    def run(*arguments: str, folder: Path | str = ROOT) -> int:
        return subprocess.run([sys.executable, "-m", *arguments], cwd=folder).returncode

    with tempfile.TemporaryDirectory() as parent:
        # mypy takes a package's name from its folder.
        Path(parent, "likewise").symlink_to(ROOT)
        options = f"--config-file={ROOT / 'pyproject.toml'}", f"--cache-dir={ROOT / '.mypy_cache'}"
        typed = run("mypy", *options, "-p", "likewise", folder=parent)
    return max(run("ruff", "check"), run("ruff", "format", "--check"), typed)


if __name__ == "__main__":
    sys.exit(main())
