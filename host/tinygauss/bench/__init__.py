"""Measures the samplers' time, memory and acceptance rate, and compares them with others'."""
