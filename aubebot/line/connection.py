"""Open one socket, to an address that the guard allows."""

import asyncio
import os
import socket
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache
from urllib.parse import urlsplit

import certifi

from aubebot.common import limits
from aubebot.line.fetch import Exchange, NoConnection, Stop

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Objection = Callable[[str], Stop | None]  # to connecting to an IP address


@cache
def _tls() -> ssl.SSLContext:
    context = ssl.create_default_context()  # the system's authorities, or SSL_CERT_FILE
    if not context.cert_store_stats()["x509_ca"]:
        context.load_verify_locations(certifi.where())
    return context


@asynccontextmanager
async def connected(url: str, objection: Objection, exchange: Exchange) -> AsyncIterator[Streams]:
    """The socket is closed by the time that the block is left."""
    parts = urlsplit(url)
    host, secure = parts.hostname or "", parts.scheme == "https"
    with await _connect(host, parts.port or (443 if secure else 80), objection) as sock:
        exchange.address, exchange.source_address = sock.getpeername()[0], sock.getsockname()[0]
        # asyncio closes its socket a moment after it is told to: ours is shut down at once.
        try:
            reader, writer = await asyncio.open_connection(
                sock=sock.dup(),
                ssl=_tls() if secure else None,
                server_hostname=host if secure else None,
                limit=limits.MIB,
            )
            try:
                yield reader, writer
            finally:
                writer.transport.abort()
        finally:
            _shut_down(sock)


async def _connect(host: str, port: int, objection: Objection) -> socket.socket:
    found = await _resolve(host, port)
    stops = [objection(address[0]) for _, address in found]
    allowed = [target for target, stop in zip(found, stops, strict=True) if stop is None]
    for stop in filter(None, stops):
        if stop.outcome == "excluded" or not allowed:  # no going round by another address
            raise stop
    loop = asyncio.get_running_loop()
    errors: list[OSError] = []
    for family, address in allowed:  # one after the other: racing them would open two sockets
        sock = None
        try:
            sock = socket.socket(family)
            sock.setblocking(False)
            async with asyncio.timeout(limits.CONNECT_SECONDS / min(len(allowed), 2)):
                await loop.sock_connect(sock, address)
            return sock
        except BaseException as error:
            if sock:
                sock.close()
            if not isinstance(error, OSError):
                raise
            errors.append(error)
    cause = os.strerror(errors[-1].errno) if errors[-1].errno else "timed out"
    reason = f"cannot connect to {host} port {port}: {cause}"
    raise Stop("failed", reason, transient=True, no_connection=_kind_of(errors[-1]))


def _kind_of(error: OSError) -> NoConnection:
    if isinstance(error, TimeoutError):
        return "timeout"
    return "refused" if isinstance(error, ConnectionError) else "route"


async def _resolve(host: str, port: int) -> list[tuple[int, tuple[str, int]]]:
    try:
        try:  # a literal needs no thread
            found = socket.getaddrinfo(host, port, 0, socket.SOCK_STREAM, 0, socket.AI_NUMERICHOST)
        except socket.gaierror:
            loop = asyncio.get_running_loop()
            found = await loop.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError) as error:
        cause = getattr(error, "strerror", "not a valid name")
        is_silent = getattr(error, "errno", None) in (socket.EAI_AGAIN, socket.EAI_FAIL)
        raise Stop(
            "failed",
            f"DNS does not find {host}: {cause}",
            transient=True,
            no_connection="resolver" if is_silent else "name",
        ) from None
    return [(family, address) for family, _, _, _, address in found]  # type: ignore[misc]


def _shut_down(sock: socket.socket) -> None:
    try:
        sock.shutdown(socket.SHUT_RDWR)
    except OSError:
        return  # the server has reset it already
