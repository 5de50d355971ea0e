"""All the SQL: one module for each kind of thing that a library keeps."""
