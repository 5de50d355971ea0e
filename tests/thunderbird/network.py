"""A network with nothing but loopback, so that a real mail program can reach nobody."""

import ctypes
import os
import socket
import struct
import sys
from contextlib import contextmanager

import pytest

CLONE_NEWNET, SIOCSIFFLAGS, IFF_UP = 0x40000000, 0x8914, 0x1


@contextmanager
def loopback_only():
    """Moves this thread, and the programs that it starts, into a network namespace of their own."""
    if sys.platform != "linux":
        pytest.skip("network namespaces need Linux")
    import fcntl

    libc = ctypes.CDLL(None, use_errno=True)
    outside = os.open("/proc/thread-self/ns/net", os.O_RDONLY)
    try:
        if libc.unshare(CLONE_NEWNET):
            pytest.skip("making a network namespace needs root")
        try:
            with socket.socket() as handle:
                fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
            yield
        finally:
            assert libc.setns(outside, CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())
    finally:
        os.close(outside)
