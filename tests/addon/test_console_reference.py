"""The manual's examples run, and it names every public call."""

import re
from pathlib import Path

import likewise

PAGE = (Path(__file__).parents[2] / "docs" / "manual" / "console.md").read_text(encoding="utf-8")


def test_the_examples_run():
    blocks = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert len(blocks) >= 5
    names = {"likewise": likewise}
    for block in blocks:
        exec(block, names)


def test_every_public_name_exists_and_is_documented():
    for name in likewise.__all__:
        assert callable(getattr(likewise, name))
        assert name in PAGE
