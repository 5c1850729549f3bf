"""Finds what would let two programs unpack one zip file differently.

Some readers go by the directory at its end, others by the header before each file, and each
heeds other optional fields. So every byte must belong to one file, and agree with the directory.
"""

import re
import struct
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from stat import S_IFMT, S_IFREG
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

# The records of PKWARE's APPNOTE, without the fields that have no say in what is unpacked.
_HEADER = struct.Struct("<4s2xHH4xLLLHH")
_END = struct.Struct("<4sHHHHLLH")
_END_64 = struct.Struct("<4sQ4xLLQQQQ4sLQL")  # with its locator
_ENTRY_BYTES = 46
_IN_ZIP64 = 0xFFFFFFFF  # stands for a size that is in the extra field

_ZIP64, _ZIP64_VERSION = 0x0001, 45
_TIMES_AND_OWNERS = (0x000A, 0x5455, 0x5855, 0x7855, 0x7875)
_SIZES_FOLLOW = 0x0008
_PLAIN_FLAGS = 0x0006 | _SIZES_FOLLOW | 0x0800  # with the compression level, and UTF-8
_DOS_FOLDER_OR_LABEL = 0x18

# Not what some file system would change, or take for a device or for another file's short name.
_PLAIN_NAME = re.compile(r"(?ai)(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$)|.*~\d)[\w.,+%~-]+(?<!\.)")


class _Ambiguous(Exception):
    pass


def ambiguities(package: ZipFile, file: BinaryIO) -> Iterator[str]:
    """`file` is the one that `package` reads."""
    members = package.infolist()
    yield from _check_names([member.orig_filename for member in members])
    end: int | None = 0  # of the file before, if that could be told
    for member in members:
        if end not in (None, member.header_offset):
            yield f"ambiguous: {member.orig_filename} overlaps a file, or follows unlisted bytes"
        try:
            _check_entry(member)
            end = _check_contents(member, file)
        except _Ambiguous as fault:
            end = None
            yield f"ambiguous: {member.orig_filename} {fault}"
        except (struct.error, zlib.error, OSError, OverflowError, ValueError):
            end = None
            yield f"changed: {member.orig_filename} cannot be unpacked"
    if end is not None and not _ends_plainly(members, file, end):
        yield "ambiguous: the zip's directory is not all that follows the files, or is misstated"


def _check_names(names: list[str]) -> Iterator[str]:
    folded = Counter(name.lower() for name in names)
    folders = {str(folder) for name in folded for folder in PurePosixPath(name).parents}
    for name, times in Counter(names).items():
        if times > 1:
            yield f"added: a second {name}"
        elif folded[name.lower()] > 1:
            yield f"ambiguous: {name} and another file have names that are equal but for case"
        elif name.lower() in folders:
            yield f"ambiguous: {name} is both a file and a folder"
        elif not all(map(_PLAIN_NAME.fullmatch, name.split("/"))):
            yield f"ambiguous: {name!a} is not a plain file name"


def _check_entry(member: ZipInfo) -> None:
    kind = S_IFMT(member.external_attr >> 16)
    if kind not in (0, S_IFREG) or member.external_attr & _DOS_FOLDER_OR_LABEL:
        raise _Ambiguous("is a link, a folder or a device")
    unusual = member.flag_bits & ~_PLAIN_FLAGS or member.extract_version > _ZIP64_VERSION
    if unusual or member.volume or member.comment:
        raise _Ambiguous("is encrypted, has a comment, or needs a feature that some readers lack")
    true = iter((member.file_size, member.compress_size, member.header_offset))
    if not all(number in true for number in _zip64_numbers(member.extra)):
        raise _Ambiguous("has two sizes or places")


def _zip64_numbers(extra: bytes) -> list[int]:
    """Refuses all other fields but times and owners. One, 0x7075, gives a file a second name."""
    numbers: list[int] = []
    while extra:
        kind, size = struct.unpack_from("<HH", extra)
        (data,), extra = struct.unpack_from(f"{size}s", extra, 4), extra[4 + size :]
        if kind == _ZIP64 and not numbers:
            numbers = [number for (number,) in struct.iter_unpack("<Q", data)]
        elif kind not in _TIMES_AND_OWNERS:
            raise _Ambiguous(f"has an extra field, {kind:#06x}, that may rename or change it")
    return numbers


def _check_contents(member: ZipInfo, file: BinaryIO) -> int:
    """Read a file as a program does that ignores the directory. Returns where it ends."""
    file.seek(member.header_offset)
    *about, crc, packed, size, name_bytes, extra_bytes = _HEADER.unpack(file.read(_HEADER.size))
    name, wide = file.read(name_bytes), _zip64_numbers(file.read(extra_bytes))
    if about != [b"PK\3\4", member.flag_bits, member.compress_type]:
        raise _Ambiguous("has a header that differs from the zip's directory")
    if name != member.orig_filename.encode():
        raise _Ambiguous(f"has a second name in its header, {name.decode(errors='replace')!a}")

    true = [member.CRC, member.file_size, member.compress_size]
    stated = [[crc, *wide]] if wide else []
    if not (wide and size == packed == _IN_ZIP64):
        stated.append([crc, size, packed])
    sizes_follow = member.flag_bits & _SIZES_FOLLOW
    if member.compress_type == ZIP_DEFLATED:
        _check_stream(member, file)
    elif sizes_follow or member.compress_size != member.file_size:
        raise _Ambiguous("has no certain end")
    else:
        file.seek(member.compress_size, 1)
    if sizes_follow:  # the header may then leave them at 0
        stated = [[n or right for n, right in zip(one, true, strict=True)] for one in stated]
        trailer = struct.Struct("<4sLQQ" if wide else "<4sLLL")
        mark, crc, packed, size = trailer.unpack(file.read(trailer.size))
        stated.append([crc, size, packed] if mark == b"PK\7\10" else [])
    if any(one != true for one in stated):
        raise _Ambiguous("has a size or checksum that differs from the zip's directory")
    return file.tell()


def _check_stream(member: ZipInfo, file: BinaryIO) -> None:
    """Python stops at the stated size, and `unzip` where the compressed data says that it ends."""
    stream, left, size = zlib.decompressobj(-zlib.MAX_WBITS), member.compress_size, 0
    while not stream.eof and size <= member.file_size and (data := file.read(min(left, 16384))):
        size += len(stream.decompress(data))
        left -= len(data)
    if left or stream.unused_data or not stream.eof or size != member.file_size:
        raise _Ambiguous("holds more or less than its stated size")


def _ends_plainly(members: list[ZipInfo], file: BinaryIO, start: int) -> bool:
    """Whether the directory is at `start`, and is followed by true records of it and no more."""
    count = len(members)
    size = sum(_ENTRY_BYTES + len(m.orig_filename.encode()) + len(m.extra) for m in members)
    end = start + size
    file.seek(end)
    rest = file.read(_END_64.size + _END.size + 1)
    true = (b"PK\5\6", 0, 0, count, count, size, start, 0)
    if len(rest) == _END.size:
        file.seek(max(0, end - 20))  # where a reader looks for the way to another directory
        return _END.unpack(rest) == true and file.read(4) != b"PK\6\7"
    wide = _END_64.pack(b"PK\6\6", 44, 0, 0, count, count, size, start, b"PK\6\7", 0, end, 1)
    if len(rest) != _END_64.size + _END.size or _END_64.unpack_from(rest) != _END_64.unpack(wide):
        return False
    too_wide = (None, None, None, 0xFFFF, 0xFFFF, _IN_ZIP64, _IN_ZIP64, None)
    fields = zip(_END.unpack_from(rest, _END_64.size), true, too_wide, strict=True)
    return all(stated in (right, placeholder) for stated, right, placeholder in fields)
