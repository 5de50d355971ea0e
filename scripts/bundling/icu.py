"""Cuts the Unicode data that Qt brings on Linux from 32 MB to about 2 MB.

Most of it is names of currencies, units and places in every language, and charset tables. Hamlight
asks Qt for none of these: Qt has its own locale data, and Python decodes the mail.
"""

import re
import struct
import subprocess
from pathlib import Path

# What Qt needs to sort, as in file dialogs, and to name time zones and charsets.
_KEPT = re.compile(
    rb"/(coll/(root|res_index)\.res|coll/ucadata\.icu|cnvalias\.icu"
    rb"|(root|pool|res_index|zoneinfo64|metaZones|timezoneTypes|keyTypeData|likelySubtags)\.res)"
)
_ALIGNMENT = 16


def write_small_copy(library: Path, folder: Path) -> Path:
    """The library is one symbol, whose bytes are a header, a table of contents and the items."""
    header, items = _unpack(library.read_bytes())
    kept = {name: item for name, item in items.items() if _KEPT.fullmatch(name, name.index(b"/"))}
    (folder / "icu.dat").write_bytes(header + _pack(kept))
    symbol = f"icudt{library.suffix[1:]}_dat"
    source = f"""
        .section .rodata
        .balign {_ALIGNMENT}
        .globl {symbol}
        {symbol}: .incbin "icu.dat"
    """
    assemble = ["as", "--noexecstack", "-o", "icu.o"]
    subprocess.run(assemble, input=source, text=True, cwd=folder, check=True)
    link = ["ld", "-shared", "-soname", library.name, "-o", library.name, "icu.o"]
    subprocess.run(link, cwd=folder, check=True)
    return folder / library.name


def _unpack(data: bytes) -> tuple[bytes, dict[bytes, bytes]]:
    start = data.index(b"CmnD") - 12  # the format's name stands 12 bytes into the header
    contents = start + struct.unpack_from("H", data, start)[0]
    (count,) = struct.unpack_from("I", data, contents)
    offsets = [contents + each for each in struct.unpack_from(f"{2 * count}I", data, contents + 4)]
    names, starts = offsets[::2], offsets[1::2]
    ends = [*starts[1:], len(data)]
    return data[start:contents], {
        data[name : data.index(b"\0", name)]: data[first:end]
        for name, first, end in zip(names, starts, ends, strict=True)
    }


def _pack(items: dict[bytes, bytes]) -> bytes:
    names_start = 4 + 8 * len(items)
    names_end = names_start + sum(len(name) + 1 for name in items)
    padding = bytes(-names_end % _ALIGNMENT)
    table = struct.pack("I", len(items))
    name_at, item_at = names_start, names_end + len(padding)
    for name, item in items.items():
        table += struct.pack("II", name_at, item_at)
        name_at += len(name) + 1
        item_at += len(item)
    return table + b"".join(name + b"\0" for name in items) + padding + b"".join(items.values())
