"""Results files as people save them: CSV, TSV, xlsx, parquet and JSON."""
