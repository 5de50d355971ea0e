"""Compression for whole messages and for arrays."""

import threading

import zstandard

from nbcore.errors import DamagedLibraryError


class _Codecs(threading.local):
    """Contexts are slow to make, and cannot be shared between threads."""

    def __init__(self) -> None:
        # The checksum lets `check` find a damaged message.
        self.compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
        self.light = zstandard.ZstdCompressor(level=-100, write_checksum=True)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()


def pack(data: bytes | memoryview) -> bytes:
    return _codecs.compressor.compress(data)


def pack_lightly(data: bytes) -> bytes:
    """For hashes, which do not compress: only the frame and its checksum are of use."""
    return _codecs.light.compress(data)


def unpack(packed: bytes) -> bytes:
    try:
        return _codecs.decompressor.decompress(packed)
    except zstandard.ZstdError as error:
        raise DamagedLibraryError("Part of the library is damaged.") from error
