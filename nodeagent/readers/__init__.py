"""One module per source. `read_*` functions do I/O through a `SourceReader`; `parse_*` functions take text."""
