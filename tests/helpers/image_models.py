"""The published image model, for the few tests that need it."""

import os
from pathlib import Path

import pytest

MODEL_VARIABLE = "LIKEWISE_TEST_MODEL"


def published_model():
    """Its folder. Skips the test where there is none, as tests download nothing."""
    if not os.environ.get(MODEL_VARIABLE):
        pytest.skip(f"The image model is 813 MB, and {MODEL_VARIABLE} names no folder that holds it")
    return Path(os.environ[MODEL_VARIABLE])
