"""The C library as Python sees it: one record for each method, its ranges, and its bindings."""
