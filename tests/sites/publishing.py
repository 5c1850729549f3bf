"""Invented home pages and icons."""

import struct
import zlib

from tests.support.web import Reply


def png(colour=b"\xc0\x40\x10", side=16, claimed_side=None):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">II5B", *[claimed_side or side] * 2, 8, 2, 0, 0, 0)
    pixels = zlib.compress((b"\0" + colour * side) * side)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


PNG = png()


def home(title="Harbour Gazette", head="", body=""):
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"
    )


def publish_home(site, **page):
    site["/"] = home(**page)
    site["/favicon.ico"] = Reply(PNG, headers={"Content-Type": "image/png"})
    return site.url()


def import_sites(robot, *urls):
    robot.cli("sites", "import", "-", stdin="\n".join(urls))
