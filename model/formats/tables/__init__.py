"""Tables with a header: CSV, TSV and Excel workbooks."""
