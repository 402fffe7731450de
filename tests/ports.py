"""Ports that stay free until a test's server binds them, which can be many seconds later."""

import os
import socket
from itertools import cycle, islice

PROCESS = int(os.getenv("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
PROCESSES = int(os.getenv("PYTEST_XDIST_WORKER_COUNT", "1"))

# Below those that the system gives to outgoing connections, and apart from other test processes'.
_OWN = range(20_000 + PROCESS, 32_768, PROCESSES)
_supply = islice(cycle(_OWN), 97 * os.getpid() % len(_OWN), None)  # two runs start far apart


def free_ports(count):
    return list(islice(filter(_is_free, _supply), count))


def _is_free(port):
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.1", port))
        except OSError:
            return False
    return True
