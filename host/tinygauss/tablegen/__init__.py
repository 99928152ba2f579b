"""Generates the tables that the C library reads."""
