"""Each fuzz target passes its seeds, and all that once made it fail."""

import pytest

from fuzz_seeds import TARGETS, write_seeds
from harness import run


@pytest.mark.sanitized
@pytest.mark.parametrize("target", TARGETS)
def test_target_survives_known_inputs(build, tmp_path, target):
    seeds = write_seeds(target, tmp_path)
    result = run([build / f"tests/{target}_fuzzer", *seeds])
    assert (result.returncode, result.stdout.splitlines()[-1:]) == (0, [f"ran {len(seeds)} inputs"]), result.stderr
