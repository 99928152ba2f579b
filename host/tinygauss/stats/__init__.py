"""The statistical battery."""
