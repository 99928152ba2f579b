"""Boards, and the tools that build firmware, flash it and check the set-up."""
