"""A long job moves from shared code to code of its own, and a short one does not try."""

import pytest

from harness import javac, make_jar

SOURCE = """
public class Spin {
    static final long STEP = Long.getLong("step", 3);

    static long sum(long rounds) {
        long sum = 0;
        for (long i = 0; i < rounds; i++) sum = sum * 31 + i % STEP;
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(sum(Long.parseLong(args[0])));
    }
}
"""
LONG_RUN = "400000000"


@pytest.fixture
def spin(warm_carafe, tmp_path):
    """Runs the program warm, for so many rounds."""
    (tmp_path / "Spin.java").write_text(SOURCE)
    javac(tmp_path / "classes", tmp_path / "Spin.java")
    make_jar(tmp_path / "spin.jar", tmp_path / "classes")
    arguments = ["-cp", tmp_path / "spin.jar", "Spin"]
    warm_carafe.warm(*arguments, "100000")
    return lambda rounds, *flags: warm_carafe.run("-XX:+PrintCompilation", *flags, *arguments, rounds)


def test_loop_that_never_returns_moves_to_the_jobs_own_code(spin):
    result = spin(LONG_RUN)
    assert "deoptimized Spin.sum(J)J: marked" in result.stderr or "deoptimized Spin.main" in result.stderr
    assert "compiled    Spin.sum(J)J from" in result.stderr
    assert result.stdout == spin(LONG_RUN, "-Xshare:off").stdout


def test_short_job_compiles_nothing(spin):
    result = spin("100000")
    assert (result.returncode, result.stderr) == (0, "")
