"""Install Likewise in each way that users do, and run it from there.

The zip in dist/ goes into a Blender that has no scikit-learn. The wheel and the git URL, which installs the last
commit, go into a Python that has no Blender.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from ..build import this_platform, zip_path
from ..dev import BLENDERS, ROOT, environment, python_in, run
from ..fixtures.image_models import write_small_model

TRIALS = Path(__file__).resolve().parent


def check_zip(blender: str) -> None:
    archive = zip_path(this_platform())
    if not archive.exists():
        sys.exit(f"{archive} is missing. Run `python3 tools/dev.py build` first.")
    python = environment(blender, bare=True)
    print(f"{archive.name} in Blender {blender}", flush=True)
    with tempfile.TemporaryDirectory() as home:
        variables = os.environ | {"BLENDER_USER_RESOURCES": home}
        model = write_small_model(Path(home, "model"))
        subprocess.run([python, "-I", TRIALS / "extension.py", archive, model], check=True, cwd=home, env=variables)


def check_pip() -> None:
    with tempfile.TemporaryDirectory() as folder:
        python = python_in(Path(folder, "environment"))
        pip = (python, "-m", "pip", "--quiet", "--disable-pip-version-check")
        run(sys.executable, "-m", "venv", Path(folder, "environment"))
        run(*pip, "wheel", "--no-deps", f"--wheel-dir={folder}", ROOT)
        for source in (*map(str, Path(folder).glob("*.whl")), f"git+{ROOT.as_uri()}"):
            print(f"pip install {source}", flush=True)
            run(*pip, "install", source)
            run(python, "-I", TRIALS / "package.py", ROOT)
            run(*pip, "uninstall", "--yes", "likewise")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*BLENDERS, "pip"], help="one Blender's zip, or the pip installs")
    only = parser.parse_args().only
    for blender in BLENDERS:
        if only in (None, blender):
            check_zip(blender)
    if only in (None, "pip"):
        check_pip()


if __name__ == "__main__":
    main()
