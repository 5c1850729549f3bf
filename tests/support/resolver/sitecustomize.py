"""On a robot's PYTHONPATH, this answers for DNS, so that no test's look-up leaves the machine.

TEST_HOST_NAMES gives each name an address or a list of them. An answer takes TEST_DNS_SECONDS, and
each question is noted with its time in the file TEST_DNS_LOG. With TEST_DNS_DOWN, none is answered.
"""

import json
import os
import socket
import time
from pathlib import Path

_real_getaddrinfo = socket.getaddrinfo
_NAMES = json.loads(os.environ["TEST_HOST_NAMES"])


def _getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
    addresses = [host]
    if host in _NAMES and not flags & socket.AI_NUMERICHOST:
        if path := os.environ.get("TEST_DNS_LOG"):
            with Path(path).open("a") as log:
                log.write(f"{host} {time.time()}\n")
        time.sleep(float(os.environ.get("TEST_DNS_SECONDS", 0)))
        if os.environ.get("TEST_DNS_DOWN"):
            raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
        addresses = _NAMES[host] if isinstance(_NAMES[host], list) else [_NAMES[host]]
    flags |= socket.AI_NUMERICHOST
    return [
        found
        for address in addresses
        for found in _real_getaddrinfo(address, port, family, type, proto, flags)
    ]


def _gethostbyname(host):
    return _getaddrinfo(host, 0, socket.AF_INET)[0][4][0]


socket.getaddrinfo, socket.gethostbyname = _getaddrinfo, _gethostbyname
