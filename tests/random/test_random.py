"""A few random programs in every mode. seeds.py runs more."""

import pytest

from comparison import MODES, Batch
from generator.program import generate

SEEDS = [1, 2, 3, 4]


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    sources = {f"Seed{seed}": generate(seed).source(f"Seed{seed}") for seed in SEEDS}
    return Batch(tmp_path_factory.mktemp("random") / "programs", sources)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", SEEDS)
def test_program_prints_what_it_does_on_the_stock_jvm(batch, warm_carafe, seed, mode):
    difference = batch.difference(warm_carafe, f"Seed{seed}", mode)
    assert not difference, str(difference)


def test_a_seed_decides_its_program():
    assert generate(1).source("Main") == generate(1).source("Main") != generate(2).source("Main")
