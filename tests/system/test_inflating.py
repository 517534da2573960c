"""Jar entries that a layer holds inflated: an Inflater gives what zlib would, whatever it is fed."""

import random
import zipfile

import pytest

from harness import ROOT, javac, stock_java


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inflating")
    javac(folder, ROOT / "tests/system/inflating/Entries.java")
    return folder / "Entries.class"


def text(seed, words):
    chance = random.Random(seed)
    return " ".join(f"{chance.randrange(3000):x}" for _ in range(words))


def pack(jar, content, program=None):
    with zipfile.ZipFile(jar, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data", content)
        if program:
            archive.write(program, program.name)
    return jar


def check(carafe, jar, *arguments):
    """Returns the job's standard error."""
    expected, result = (launch("-cp", jar, "Entries", *arguments) for launch in (stock_java, carafe.warm))
    assert (result.returncode, result.stdout) == (0, expected.stdout), result.stderr
    return result.stderr


@pytest.mark.sanitized
@pytest.mark.parametrize("words", [500, 30000])
def test_an_entry_that_was_read_is_copied_from_then_on(warm_carafe, program, tmp_path, words):
    jar = pack(tmp_path / "program.jar", text(1, words), program)
    assert check(warm_carafe, jar, "data") == "zlib: true\n"
    assert check(warm_carafe, jar, "data") == "zlib: false\n"
    check(warm_carafe, jar, "inflate", jar)

    pack(jar, text(1, words)[:-9] + "other end", program)
    assert check(warm_carafe, jar, "data") == "zlib: true\n"
    assert check(warm_carafe, jar, "data") == "zlib: false\n"


def test_an_archive_outside_the_class_path_stays_out_of_the_cache(carafe, program, tmp_path):
    secret = text(2, 500)
    check(carafe, pack(tmp_path / "program.jar", "", program), "inflate", pack(tmp_path / "input.zip", secret))
    assert list(carafe.cache.rglob("*.layer"))
    assert not any(secret[:40].encode() in path.read_bytes() for path in carafe.cache.rglob("*") if path.is_file())
