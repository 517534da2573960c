"""The inputs from which each fuzz target starts, and those in `found`, which once made it fail."""

import struct
import zipfile
from pathlib import Path

from harness import JDK
from protocol import encode

FOUND = Path(__file__).parent / "found"
TARGETS = ["class", "image", "layer", "message", "options"]


def class_seeds():
    """Small classes of the JDK's own, of many kinds. A jmod is a zip file after four bytes."""
    for module, step in [("java.base", 12), ("jdk.jartool", 2)]:
        with zipfile.ZipFile(JDK / f"jmods/{module}.jmod") as archive:
            small = [entry for entry in archive.infolist() if ".class" in entry.filename and entry.file_size < 4000]
            yield from map(archive.read, small[::step])


def image(module, parent, base, extension, content):
    """A run-time image with one resource, to which every name hashes."""
    strings, location = b"\0", b""
    for kind, text in enumerate([module, parent, base, extension], 1):
        location += bytes([kind << 3, len(strings)])
        strings += text + b"\0"
    location += bytes([5 << 3, 0, 7 << 3, len(content), 0])
    header = struct.pack("<7I", 0xCAFEDADA, 1 << 16, 0, 1, 1, len(location), len(strings))
    return header + struct.pack("<iI", -1, 0) + location + strings + content


def image_seeds():
    return [image(b"m", b"a", b"B", b"class", b"bytes"), image(b"packages", b"", b"a", b"", struct.pack("<2I", 0, 1))]


def layer_seeds():
    starts = [0x10010000, 0x14000000, 0x34000000, 0x60000000, 0x200000000000]
    parts = (struct.pack("<3Q", start, 4096, 4096 * place) for place, start in enumerate(starts, 1))
    return [struct.pack("<4Q", 1, 0, 0, 64) + b"".join(parts)]


def message_seeds():
    jdk = {1: "/proc/self/cwd/..", 2: 32 * "a", 3: "/home"}
    app = {1: 32 * "b", 2: "Main", 3: ["/a.jar", "/b"], 4: "jdk.module.main=m", 5: 1, 6: "Main"}
    hello = {1: {1: jdk, 2: 1}}
    for use in range(6):
        report = {2: {1: jdk, 2: app, 3: 1, 4: 9, 7: 1, 8: use, 9: "why", 10: {1: "A", 2: "new"}, 12: "hints"}}
        crash = {2: report[2] | {20: 1}}
        yield b"~~".join(map(encode, [hello, report, report, *3 * [crash], {3: {1: use, 2: 32 * "b"}}]))


def options_seeds():
    lines = [
        "java|-Dx=y 'a b' #c\n\"q\\\n r\"||@file|-cp|a:lib/*|-Xmx1g|-Xss1m|-ea:a...|Main|x",
        "java|PK\5\6|0-Xint '-Da=b c'|-XX:+UseSerialGC|-XX:MaxRAMPercentage=50.5|-XX:MaxRAM=1g|-verbose:class",
        "java|-Xms8m|1-XX:VMOptionsFile=f|-p|m|--add-opens=a/b=c|--add-modules|x|-m|m/M",
        "java|||--source|17|-Xshare:off|-Xbootclasspath/a:x|-Xlog:gc|-XX:StressGC=1|A.java",
        "java||3a/*|-XshowSettings:vm|--list-modules|-d|x|-jar|a.jar",
        "java|||-Xlog:gc*=debug,safepoint:file=%p.log:uptime,tags:filecount=2,filesize=1k|-Xloggc:x|-XX:NewRatio=2",
        "javac|-J-Xmx9m -cp x||-J-Dx|-cp|a/*|@f|-version",
    ]
    return [line.replace("|", "\0").encode() for line in lines]


def write_seeds(target, folder):
    """Returns the paths of the target's seeds, which it writes into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    seeds = [*globals()[f"{target}_seeds"](), *(path.read_bytes() for path in sorted(FOUND.glob(f"{target}-*")))]
    paths = [folder / f"seed-{number}" for number in range(len(seeds))]
    for path, seed in zip(paths, seeds):
        path.write_bytes(seed)
    return paths
