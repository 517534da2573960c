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

    interface Step {
        int take(int value);
    }

    static class Counted implements Step {
        public int take(int value) {
            for (int i = 0; i < 2000; i++) value = value * 31 + i;
            return value;
        }
    }

    /** With three receivers, none is inlined. */
    static int walk(Step[] steps, long rounds) {
        int value = 0;
        for (long i = 0; i < rounds; i++) value += steps[(int) (i % 3)].take(value);
        return value;
    }

    public static void main(String[] args) {
        long rounds = Long.parseLong(args[0]);
        Step[] steps = {new Counted(), value -> value >> 3, value -> value + 1};
        System.out.println(sum(rounds) + " " + walk(steps, rounds < 1000000 ? 6 : rounds / 1000));
    }
}
"""
LONG_RUN = "400000000"


@pytest.fixture(scope="module")
def spin(warm_carafe, tmp_path_factory):
    """Runs the program warm, for so many rounds."""
    folder = tmp_path_factory.mktemp("spin")
    (folder / "Spin.java").write_text(SOURCE)
    javac(folder / "classes", folder / "Spin.java")
    make_jar(folder / "spin.jar", folder / "classes")
    arguments = ["-cp", folder / "spin.jar", "Spin"]
    warm_carafe.warm(*arguments, "100000")
    return lambda rounds, *flags: warm_carafe.run("-XX:+PrintCompilation", *flags, *arguments, rounds)


def test_loop_that_never_returns_moves_to_the_jobs_own_code(spin):
    result = spin(LONG_RUN)
    assert "deoptimized Spin.sum(J)J: marked" in result.stderr or "deoptimized Spin.main" in result.stderr
    assert "compiled    Spin.sum(J)J from" in result.stderr
    assert result.stdout == spin(LONG_RUN, "-Xshare:off").stdout


def test_method_whose_only_loop_has_no_poll_is_found(spin):
    assert "compiled    Spin$Counted.take(I)I" in spin(LONG_RUN).stderr


def test_short_job_compiles_nothing(spin):
    result = spin("100000")
    assert (result.returncode, result.stderr) == (0, "")
