import io
import struct
import zipfile

import pytest

from core import TenshotError, read_examples
from core.formats.bundle import zip_files
from core.formats.files import read_bytes


def alias_blow_up():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12)]
    return "\n".join(["l0: &l0 [x]", *levels, "nlu: *l11"]).encode()


def zip_that_understates_its_size():
    data = bytearray(zip_files({"a.json": b" " * 5_000_000}))
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, 10)
    return bytes(data)


def bzip2_zip():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.json", "{}")
    return buffer.getvalue()


CASES = {
    "rows.csv": (lambda: b"text,intent\n" + b"a,b\n" * 200_001, "200,000 examples"),
    "intents.csv": (
        lambda: b"text,intent\n" + b"".join(b"a,%d\n" % n for n in range(2001)),
        "2,000",
    ),
    "long.csv": (lambda: b"text,intent\n" + b"a" * 10_001 + b",b", "Line 2.*10,000"),
    "longer.csv": (lambda: b"text,intent\n" + b"a" * 1_000_000 + b",b", "Line 2.*10,000"),
    "lines.csv": (lambda: b"a,b" + b"\n" * 2_000_001, "lines"),
    "cells.csv": (lambda: b"a," * 5_000_001, "cells"),
    "deep.json": (lambda: b"[" * 200 + b"]" * 200, "nested"),
    "deeper.json": (lambda: b"[" * 500_000, "nested"),
    "deep.yml": (lambda: b"[" * 500 + b"]" * 500, "nested"),
    "aliases.yml": (alias_blow_up, "alias"),
    "bomb.zip": (lambda: zip_files({"a.json": b" " * 201_000_000}), "200 MB"),
    "liar.zip": (zip_that_understates_its_size, "damaged"),
    "bzip2.zip": (bzip2_zip, "compression"),
}


@pytest.mark.parametrize("name", CASES)
def test_past_a_limit_the_file_is_refused_by_name_of_the_limit(name):
    make, cause = CASES[name]
    with pytest.raises(TenshotError, match=cause):
        read_bytes(make(), name)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(TenshotError, match="200 MB"):
        read_examples(tmp_path / "a.csv")
