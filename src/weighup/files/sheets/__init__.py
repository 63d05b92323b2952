"""Spreadsheets: CSV, TSV, xlsx, ods and DataFrames."""
