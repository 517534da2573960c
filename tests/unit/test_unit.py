"""Runs each Check program."""

from pathlib import Path

import pytest

from harness import run


@pytest.mark.sanitized
@pytest.mark.parametrize("name", sorted(source.stem for source in Path(__file__).parent.glob("*_test.c")))
def test_unit(name, build, tmp_path):
    result = run([build / "tests" / name], cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
