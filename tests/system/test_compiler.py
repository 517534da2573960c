"""That the programs which test the compiler do reach it, and what its options do."""

import re
import signal

import pytest

from harness import ROOT, javac, stock_java

PROGRAMS = ["Deoptimization", "Invalidation", "RegisterPressure", "VectorLoops", "VirtualObjects"]


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiler")
    javac(folder, *(ROOT / f"tests/java/{name}.java" for name in PROGRAMS))
    return folder


def compilation_log(carafe, classes, program, *flags):
    result = carafe.run("-Xshare:off", "-XX:+PrintCompilation", *flags, "-cp", classes, program)
    assert result.returncode == 0, result.stderr
    return result.stderr


def test_a_failed_check_gives_up_one_frame_and_a_loop_is_entered_again(carafe, classes):
    log = compilation_log(carafe, classes, "Deoptimization", "-Xcomp")
    assert re.search(r"^deoptimized Deoptimization\.\S+ .* in Deoptimization\.divide", log, re.M)
    assert re.search(r"^compiled +Deoptimization\.backAndForth\S+ from \d+", log, re.M)


def test_an_override_deoptimizes_the_frames_that_assumed_none(carafe, classes):
    log = compilation_log(carafe, classes, "Invalidation", "-Xcomp")
    assert "invalidated Invalidation.nest" in log
    assert re.search(r"^deoptimized Invalidation\.nest\S+ marked", log, re.M)


def test_compile_only_and_xint_hold_the_compiler_back(carafe, classes):
    log = compilation_log(carafe, classes, "RegisterPressure", "-Xcomp", "-XX:CompileOnly=RegisterPressure.floats")
    assert set(re.findall(r"^compiled +([^(]+)", log, re.M)) == {"RegisterPressure.floats"}
    assert compilation_log(carafe, classes, "RegisterPressure", "-Xint") == ""


@pytest.mark.parametrize("program, mode", [("RegisterPressure", "-Xcomp"), ("VectorLoops", "-Xbatch")])
def test_code_for_a_processor_without_optional_instructions_gives_the_same(carafe, classes, program, mode):
    baseline = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-BMI1,-BMI2,-LZCNT,-AVX2"}
    result = carafe.run("-Xshare:off", mode, "-cp", classes, program, env=baseline)
    assert (result.stdout, result.returncode) == (stock_java("-cp", classes, program).stdout, 0)


def test_null_checks_work_when_the_parent_has_blocked_their_signal(carafe, classes):
    result = carafe.run("-Xshare:off", "-Xcomp", "-cp", classes, "Deoptimization",
                        preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGSEGV]))
    assert (result.stdout, result.returncode) == (stock_java("-cp", classes, "Deoptimization").stdout, 0)


def test_objects_that_code_did_without_are_made_when_it_is_deoptimized(carafe, classes):
    log = compilation_log(carafe, classes, "VirtualObjects", "-Xmx16m", "-Xbatch",
                          "-XX:CompileOnly=VirtualObjects.*", "-XX:PrintIR=VirtualObjects.*")
    for method, reason in [("everyType", "wrong guess"), ("boxes", "wrong guess"), ("locks", "check"),
                           ("storePutOff", "check"), ("invalidated", "marked"), ("outOfMemory", "exception")]:
        assert re.search(rf"\[virtual .*\[{method}@", log), method
        assert re.search(rf"^deoptimized VirtualObjects\.{method}\S+ {reason}", log, re.M), method
