"""Everything that changes a library. Nothing else opens a write transaction on an open one."""
