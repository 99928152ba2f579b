def bench() -> None:
    """Cycles."""
