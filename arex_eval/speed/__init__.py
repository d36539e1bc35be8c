"""Timing whole commands."""
