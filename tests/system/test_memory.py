"""The heap's flags, each seen in what a program or the log shows; and the logs themselves."""

import re

import pytest

from harness import ROOT, javac, make_jar, stock_java

PAUSE = r"^\[\d+\.\d{3}s\]\[info *\]\[gc *\] GC\(\d+\) Pause (.*) \d+M->\d+M\(\d+M\) \d+\.\d{3}ms$"


@pytest.fixture(scope="module")
def jar(tmp_path_factory):
    folder = tmp_path_factory.mktemp("memory")
    javac(folder / "classes", ROOT / "tests/system/memory/Memory.java")
    make_jar(folder / "memory.jar", folder / "classes")
    return folder / "memory.jar"


@pytest.fixture
def memory(warm_carafe, jar, tmp_path):
    """Returns the output of Memory.java. -Xshare:on makes sure that no flag costs the job its cache."""
    def run(flags, steps, status=0):
        result = warm_carafe.run("-Xshare:on", *flags.split(), "-cp", jar, "Memory", *steps.split(), cwd=tmp_path)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout + result.stderr
    return run


def numbers(pattern, text):
    found = [int(number) for number in re.findall(pattern, text)]
    assert found, f"no {pattern} in:\n{text}"
    return found


def pauses(log):
    return re.findall(PAUSE, log, re.M)


def eden_sizes(log):
    return numbers(r"Eden: \d+K->\d+K\((\d+)K\)", log)


def old_sizes(log):
    return numbers(r"(?:Tenured|CMS): \d+K->(\d+)K", log)


@pytest.mark.parametrize("flags, expected", [
    ("-Xms300m -Xmx400m", "total 300\nmax 400\n"),
    ("-XX:MaxRAM=1g -XX:MaxRAMPercentage=12.5", "total 128\nmax 128\n"),
])
def test_heap_sizes(memory, flags, expected):
    assert memory(flags, "total max") == expected


def test_initial_size_puts_off_collecting_the_old_generation(memory):
    flags = "-XX:+UseSerialGC -XX:PretenureSizeThreshold=64k -Xmx1g -Xlog:gc"
    assert "Pause Full" in memory(flags, "arrays:1500")
    assert "Pause Full" not in memory(f"{flags} -Xms400m", "arrays:1500")


def test_small_pages_are_fetched_only_a_little_ahead_of_the_program(memory):
    def asks_for_huge_pages(flags):
        flags = re.findall(r"^2000\w{8}-.*?^VmFlags:(.*?)$", memory(flags, "churn:8 mappings"), re.M | re.S)
        return any(" hg" in line for line in flags)

    small = "-XX:-UseTransparentHugePages -XX:ParallelGCThreads=2"
    assert asks_for_huge_pages("") and not asks_for_huge_pages(small)
    before, after = numbers(r"resident (\d+)", memory(small, "resident resident churn:20 resident"))[1:]
    assert 18 <= after - before <= 40
    assert memory(f"{small} -XX:+VerifyHeap -Xmx200m", "keep:30 churn:200 gc max") == "max 200\n"


def test_pretouch_makes_the_initial_heap_resident(memory):
    assert numbers(r"resident (\d+)", memory("-Xms200m -XX:+AlwaysPreTouch", "resident"))[0] >= 200


@pytest.mark.parametrize("collector", ["-XX:+UseSerialGC", "-XX:+UseG1GC"])
def test_full_heap_stays_within_the_memory_that_it_is_a_share_of(memory, collector):
    output = memory(f"{collector} -XX:MaxRAM=256m -XX:MaxRAMPercentage=75", "keep:1000 status")
    peak, files = numbers(r"(?:VmHWM|RssFile):\s*(\d+)", output)
    assert "caught" in output and peak - files < 256 << 10


@pytest.mark.parametrize("flags, eden_kib", [
    ("-Xmn10m", 8192),
    ("-Xmn10m -XX:SurvivorRatio=2", 5120),
    ("-XX:MaxNewSize=5m", 4096),
    ("-XX:NewSize=100m -Xmx200m", 81920),
    ("-XX:NewRatio=3 -Xmx40m", 8192),
])
def test_young_generation_size(memory, flags, eden_kib):
    log = memory(f"{flags} -Xlog:gc*", "churn:100")
    assert set(eden_sizes(log)) == {eden_kib}
    assert len(pauses(log)) == 100 * 1024 // eden_kib


def test_young_generation_grows_from_its_initial_size_when_much_survives(memory):
    sizes = eden_sizes(memory("-XX:NewSize=2560k -XX:MaxNewSize=20m -Xlog:gc*", "keep:50"))
    assert sizes[0] == 2048 and sizes[-1] == 16384


@pytest.mark.parametrize("age", [0, 2, 7])
def test_tenuring_threshold(memory, age):
    log = memory(f"-Xmn20m -XX:SurvivorRatio=2 -XX:MaxTenuringThreshold={age} -Xlog:gc*", "keep:2 churn:100")
    assert [size > 2048 for size in old_sizes(log)].index(True) == age


def test_target_survivor_ratio(memory):
    flags = "-Xmn20m -XX:SurvivorRatio=2 -XX:MaxTenuringThreshold=15 -XX:+PrintTenuringDistribution"
    roomy, tight = (memory(f"{flags} -XX:TargetSurvivorRatio={percent}", "keep:2 churn:40") for percent in (90, 10))
    assert "Desired survivor size 4718592 bytes, new threshold 15" in roomy and "age   3:" in roomy
    assert "Desired survivor size 524288 bytes, new threshold 1 " in tight and "age   2:" not in tight


def test_pretenure_size_threshold(memory):
    def old_before_collecting(flags):
        return numbers(r"Tenured: (\d+)K", memory(f"{flags} -Xlog:gc*", "arrays:50 gc"))[0]
    assert old_before_collecting("-XX:PretenureSizeThreshold=64k") >= 5000
    assert old_before_collecting("-XX:PretenureSizeThreshold=128k") < 1000


@pytest.mark.parametrize("percent", [1, 10])
def test_buffer_waste_target(memory, percent):
    log = memory(f"-Xmn10m -XX:TLABWasteTargetPercent={percent} -XX:+PrintTLAB", "churn:40")
    assert numbers(r"TLAB totals: thrds: 1  refills: (\d+)", log)[-1] == pytest.approx(50 // percent, abs=1)


def test_stack_size(memory):
    small, large = (numbers(r"depth (\d+)", memory(f"-Xint -Xss{size}", "depth"))[0] for size in ("256k", "2m"))
    assert large > 6 * small


def test_metaspace_size_is_where_unloading_starts(memory):
    assert "Full (Metadata GC Threshold)" in pauses(memory("-XX:MetaspaceSize=2m -Xlog:gc", "load:500"))
    assert not pauses(memory("-XX:MetaspaceSize=64m -Xlog:gc", "load:500"))


def test_metaspace_limit(memory):
    assert memory("-XX:MaxMetaspaceSize=8m", "load:2000") == ""
    assert memory("-XX:MaxMetaspaceSize=8m", "hold:2000") == "caught Metaspace\n"


def test_direct_memory_limit(memory):
    assert memory("-XX:MaxDirectMemorySize=4m", "direct:3") == ""
    assert "limit: 4194304" in memory("-XX:MaxDirectMemorySize=4m", "direct:5")


def test_explicit_collections(memory):
    assert pauses(memory("-Xlog:gc", "gc")) == ["Full (System.gc())"]
    assert pauses(memory("-Xlog:gc -XX:+DisableExplicitGC", "gc")) == []


def test_exit_on_out_of_memory(memory):
    assert memory("-Xmx16m", "keep:20") == "caught Java heap space\n"
    assert "Terminating due to" in memory("-Xmx16m -XX:+ExitOnOutOfMemoryError", "keep:20", status=3)


@pytest.mark.parametrize("flag", ["PermSize", "MaxPermSize"])
def test_permanent_generation_flags_name_their_successors(memory, flag):
    output = memory(f"-XX:{flag}=64m", "max")
    assert "-XX:MetaspaceSize" in output and "-XX:MaxMetaspaceSize" in output


@pytest.mark.parametrize("flags", [
    "-Xms64m -Xmx32m", "-Xms1k", "-Xmx1m", "-XX:+UseG1GC -XX:+UseSerialGC", "-XX:+UseSerialGC -XX:NewRatio=0",
    "-XX:TargetSurvivorRatio=101", "-XX:TLABWasteTargetPercent=0", "-XX:NewSize=64m -XX:MaxNewSize=8m",
    "-Xlog:gc=loud", "-Xlog:gc:stdout:color",
])
def test_contradictions_get_javas_answer(warm_carafe, jar, flags):
    def answer(launch):
        result = launch(*flags.split(), "-cp", jar, "Memory")
        return result.returncode, re.sub(r"^\[[\d.]+s\]", "", result.stdout), result.stderr
    assert answer(warm_carafe.run) == answer(stock_java)


@pytest.mark.parametrize("flag", ["-verbose:gc", "-Xlog:gc", "-XX:+PrintGC", "-XX:+PrintGC -XX:+PrintGCTimeStamps"])
def test_plain_log_has_a_line_for_each_pause(memory, flag):
    log = memory(f"-Xmn10m {flag}", "churn:10 gc")
    assert pauses(log) == ["Young (Allocation Failure)", "Full (System.gc())"]
    assert len(log.splitlines()) == 3 and log.splitlines()[0].endswith("[gc] Using Serial")


@pytest.mark.parametrize("flag", ["-Xlog:gc*", "-XX:+PrintGCDetails"])
def test_detailed_log(memory, flag):
    tags = re.findall(r"\[([a-z,]+) *\] GC\(0\)", memory(flag, "gc"))
    assert tags == ["gc,start", "gc,heap", "gc,heap", "gc,metaspace", "gc", "gc,cpu"]


def test_a_cycle_shares_its_number_with_no_pause(memory):
    """GCViewer gives up on a detailed log in which it does."""
    log = memory("-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent -Xlog:gc*", "gc gc")
    cycles, paused = (set(numbers(rf"GC\((\d+)\) {kind}", log)) for kind in ("Concurrent", "Pause"))
    assert len(cycles) == 2 and not cycles & paused


@pytest.mark.parametrize("flags", [
    "-Xlog:gc:gc.log", "-Xlog:gc*:file=gc.log::filecount=0", "-Xloggc:gc.log -verbose:gc",
])
def test_log_to_a_file(memory, tmp_path, flags):
    assert memory(flags, "gc") == ""
    assert pauses((tmp_path / "gc.log").read_text()) == ["Full (System.gc())"]


def test_log_files_rotate(memory, tmp_path):
    memory("-Xmn1m -Xlog:gc*:gc-%p.log::filecount=2,filesize=1k", "churn:20")
    names = sorted(re.sub(r"-\d+", "-N", path.name) for path in tmp_path.iterdir())
    assert names == ["gc-N.log", "gc-N.log.0", "gc-N.log.1"]


@pytest.mark.parametrize("flags, start", [
    ("-Xlog:gc::none", r"Using"),
    ("-Xlog:gc:stderr:pid,time", r"\[\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}[+-]\d{4}\]\[\d+\] Using"),
    ("-XX:+PrintGC -XX:-PrintGCTimeStamps", r"\[info\]\[gc\] Using"),
    ("-Xlog:gc*,gc=off,gc+init=off:stdout:tags", r"\[gc,start\] GC\(0\)"),
    ("-XX:+PrintGCApplicationStoppedTime", r".*\] Total time for which application threads were stopped: 0\.\d{7} sec"),
    ("-Xlog:safepoint", r'.*\] Safepoint "\w+", Time since last: \d+ ns, Reaching safepoint: \d+ ns'),
])
def test_log_selections_and_decorations(memory, flags, start):
    assert re.match(start, memory(flags, "gc"))


def test_flags_final_lists_what_is_in_force(memory):
    output = memory("-Xmx64m -XX:NewRatio=3 -XX:+PrintFlagsFinal", "")
    flags = {name: rest for name, *rest in re.findall(r"^ *\w+ (\w+) += (\S*) +\{product\} \{(.*)\}$", output, re.M)}
    assert flags["MaxHeapSize"] == [str(64 << 20), "command line"]
    assert flags["SurvivorRatio"] == ["8", "ergonomic"]
    assert flags["DisableExplicitGC"] == ["false", "default"]
    assert abs(int(flags["MaxNewSize"][0]) - (16 << 20)) < 8192


@pytest.mark.parametrize("flags", ["", "-XX:+UseG1GC"])
def test_quiet_job_gives_memory_back(memory, flags):
    output = memory(flags, "keep:150 resident total thin:50 rest:50 resident total")
    busy, quiet = numbers(r"resident (\d+)", output)
    assert busy > 150 and quiet <= 50
    assert numbers(r"total (\d+)", output)[1] <= 50


def test_giving_eden_back_spares_the_objects_beyond_it(memory):
    log = memory("-Xmx256m -XX:+VerifyHeap -Xlog:gc", "keep:2 churn:400 rest:50 gc")
    assert "Periodic Collection" in log


@pytest.mark.parametrize("flag, name", [
    ("-XX:+UseSerialGC", "Serial"), ("-XX:+UseParallelGC", "Parallel"), ("-XX:+UseG1GC", "Concurrent Mark Sweep"),
    ("-XX:+UseConcMarkSweepGC", "Concurrent Mark Sweep"), ("-XX:MaxGCPauseMillis=50", "Concurrent Mark Sweep"),
])
def test_choice_of_collector(memory, flag, name):
    assert memory(f"{flag} -Xlog:gc::none", "") == f"Using {name}\n"


@pytest.mark.parametrize("flag, moves", [("", True), ("-XX:+UseParallelGC", False)])
def test_job_with_a_large_old_generation_moves_to_low_pauses(memory, flag, moves):
    log = memory(f"{flag} -Xmx2g -Xmn20m -Xlog:gc,gc+ergo", "keep:400")
    assert ("moving to the low-pause collector" in log) == moves
    assert ("Pause Initial Mark" in log) == moves


def test_low_pause_collector_frees_old_objects_without_a_full_collection(memory):
    log = memory("-XX:+UseG1GC -Xmx200m -Xmn5m -XX:+VerifyHeap -Xlog:gc", "keep:20 renew:400")
    phases = re.findall(r"(Pause Initial Mark|Concurrent Mark|Concurrent Sweep) [\d(]", log)
    assert phases[:3] == ["Pause Initial Mark", "Concurrent Mark", "Concurrent Sweep"]
    assert "Pause Remark" in log and "Pause Full" not in log


def test_remark_finds_objects_that_were_born_old_while_it_was_due(memory):
    flags = "-XX:+UseG1GC -XX:PretenureSizeThreshold=512 -XX:InitiatingHeapOccupancyPercent=1 -XX:+VerifyHeap -Xmn2m"
    assert "Concurrent Sweep" in memory(f"{flags} -Xmx100m -Xlog:gc", "keep:20 renew:150")


def test_regions_are_emptied_when_objects_do_not_fit_the_holes(memory):
    flags = "-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent -XX:PretenureSizeThreshold=64k -XX:+VerifyHeap -Xmx100m"
    log = memory(f"{flags} -Xlog:gc", "keep:40 gc thin:8 gc churn:200 arrays:100 gc gc")
    assert "Young (Mixed)" in pauses(log) and "Pause Full" not in log


def test_initiating_occupancy(memory):
    flags = "-XX:+UseG1GC -Xmx200m -Xmn5m -Xlog:gc -XX:InitiatingHeapOccupancyPercent"
    assert "Initial Mark" in pauses(memory(f"{flags}=10", "keep:40"))
    assert "Initial Mark" not in pauses(memory(f"{flags}=30", "keep:40"))


def test_pause_goal_bounds_eden(memory):
    assert max(eden_sizes(memory("-XX:MaxGCPauseMillis=4 -Xlog:gc*", "churn:200"))) <= 4096
    assert max(eden_sizes(memory("-XX:MaxGCPauseMillis=400 -Xlog:gc*", "churn:200"))) > 4096
