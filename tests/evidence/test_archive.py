"""A package is refused if two programs could unpack it differently."""

import io
import random
import struct
import zipfile
import zlib
from contextlib import suppress

import pytest

from aubebot.common.errors import AubeBotError
from aubebot.evidence.archive import ambiguities
from aubebot.evidence.verification import verify
from tests.evidence.sealed import SIGNER, run_verify, sealed

ONE, TWO = "page-001/dom.html", "page-002/dom.html"


@pytest.fixture(scope="module")
def taken(tmp_path_factory):
    return sealed(tmp_path_factory.mktemp("sealed") / "out.wacz", [{}, {}])


class Pipe(io.BytesIO):
    """Makes a writer put each file's sizes after it."""

    def seek(self, *_):
        raise OSError


def zipped(files, before=None, after=None, method=zipfile.ZIP_STORED, to=io.BytesIO, wide=False):
    """`before` changes ONE's header and entry; `after`, only its entry in the directory."""
    with zipfile.ZipFile(file := to(), "w") as package:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.compress_type = method
            changes = (before, after) if name == ONE else ({}, {})
            set_all(member, changes[0])
            with package.open(member, "w", force_zip64=wide) as content:
                content.write(data)
            set_all(member, changes[1])
    return file.getvalue()


def set_all(member, values):
    for name, value in (values or {}).items():
        setattr(member, name, value)


def second_name(name, other):
    field = struct.pack("<BL", 1, zlib.crc32(name.encode())) + other.encode()
    return struct.pack("<HH", 0x7075, len(field)) + field


def found(data):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return "\n".join(ambiguities(package, io.BytesIO(data)))


RENAMED = {"extra": second_name(ONE, TWO)}
TRICKS = {
    "a second name": (RENAMED, None),
    "a second name in the directory alone": (None, RENAMED),
    "a second name in the header alone": (RENAMED, {"extra": b""}),
    "another name in the header": ({"filename": "page-003/dom.html"}, {"filename": ONE}),
    "a link": (None, {"external_attr": 0o120777 << 16}),
    "a link from another system": (None, {"external_attr": 0o120777 << 16, "create_system": 0}),
    "a link by an extra field": ({"extra": struct.pack("<HHLH", 0x756E, 6, 0, 0o120777)}, None),
    "a folder": (None, {"external_attr": 0x10}),
    "a volume label": (None, {"external_attr": 0x08}),
    "a version that unzip skips": (None, {"extract_version": 63}),
    "a comment": (None, {"comment": b"PK\5\6"}),
    "a second size": (None, {"compress_size": 500}),
    "an overlap": (None, {"header_offset": 0}),
    "a name cut by NUL": ({"filename": f"{ONE}\0.exe"}, None),
}


@pytest.mark.parametrize("trick", TRICKS)
def test_an_ambiguous_member_fails_also_with_the_key(taken, tmp_path, trick):
    data = zipped(taken.files, *TRICKS[trick])
    (tmp_path / "a.wacz").write_bytes(data)
    told = run_verify(tmp_path / "a.wacz", "--key", SIGNER)
    assert told.code == 1 and "ambiguous: " in told.text and "OK" not in told.text


@pytest.mark.parametrize(
    "name",
    [ONE.upper(), "page-001", f"{ONE}.", f"{ONE} ", f"./{ONE}", f"/{ONE}", f"x/../{ONE}",
     ONE.replace("/", "\\"), f"{ONE}:stream", "page-001/DOM~1.HTM", "page-001/nul.txt", "é"],
)  # fmt: skip
def test_a_name_that_a_system_may_read_as_another_is_refused(taken, name):
    assert "ambiguous" in found(zipped(taken.files | {name: b""}))


def test_data_beyond_a_files_stated_size_is_refused(taken):
    true = taken.files[ONE]
    longer = bytearray(zipped(taken.files | {ONE: true + b"!"}, method=zipfile.ZIP_DEFLATED))
    header, entry = longer.index(ONE.encode()) - 30, longer.rindex(ONE.encode()) - 46
    for crc_at in (header + 14, entry + 16):
        struct.pack_into("<L", longer, crc_at, zlib.crc32(true))
        struct.pack_into("<L", longer, crc_at + 8, len(true))
    assert zipfile.ZipFile(io.BytesIO(longer)).read(ONE) == true
    assert "more or less than its stated size" in found(longer)


@pytest.mark.parametrize("hidden", [0, 3, -1])
def test_a_file_that_the_directory_leaves_out_is_refused(taken, hidden):
    members = list(taken.files.items())
    members.insert(hidden % (len(members) + 1), ("hidden", b"for those who read from the start"))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        for name, data in members:
            package.writestr(name, data)
        package.filelist.remove(package.getinfo("hidden"))
    assert "ambiguous" in found(file.getvalue())


def test_bytes_around_the_zip_are_refused(taken):
    data = taken.path.read_bytes()
    for other in (b"#!" + data, data + b"\0", data + data, data[:-2] + b"\1\0!"):
        assert "ambiguous" in found(other)
    assert "no certain end" in found(zipped(taken.files, to=Pipe))


@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize("to", [io.BytesIO, Pipe])
def test_an_honest_copy_in_another_form_passes(taken, tmp_path, monkeypatch, to, wide):
    if wide:  # as for a package of several gigabytes
        monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 100)
        assert verify(sealed(tmp_path / "large.wacz").path).problems == []
    times = {"extra": struct.pack("<HHBL", 0x5455, 5, 1, 1_800_000_000)}
    data = zipped(taken.files, times, method=zipfile.ZIP_DEFLATED, to=to, wide=wide)
    (tmp_path / "copy.wacz").write_bytes(data)
    assert verify(tmp_path / "copy.wacz").problems == []


def test_a_change_to_the_zips_own_records_passes_only_where_it_is_harmless(taken, tmp_path):
    """Harmless: a file's date, permissions or maker, and the version that it needs."""
    data, chance = taken.path.read_bytes(), random.Random(0)
    header, entry = data.index(ONE.encode() + b"<p>") - 30, data.rindex(ONE.encode()) - 46
    harmless = {header + n for n in (4, 5, 10, 11, 12, 13)}
    harmless |= {entry + n for n in (4, 5, 6, 7, 12, 13, 14, 15, 36, 37, 38, 39, 40, 41)}
    for place in (*range(header, header + 50), *range(entry, entry + 60), *range(-22, 0)):
        other = bytearray(data)
        other[place] ^= chance.randrange(1, 256)
        (tmp_path / "a.wacz").write_bytes(other)
        with suppress(AubeBotError):
            assert verify(tmp_path / "a.wacz").problems or place in harmless, place
