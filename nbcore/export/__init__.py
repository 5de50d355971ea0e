"""Mail on its way out: the stamp that `filter` adds, and exports."""
