"""On a robot's PYTHONPATH, this answers for DNS, so that no test's look-up leaves the machine."""

import json
import os
import socket

_real_getaddrinfo = socket.getaddrinfo


def _getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
    if not flags & socket.AI_NUMERICHOST:
        host = json.loads(os.environ["TEST_HOST_NAMES"]).get(host, host)
    return _real_getaddrinfo(host, port, family, type, proto, flags | socket.AI_NUMERICHOST)


socket.getaddrinfo = _getaddrinfo
