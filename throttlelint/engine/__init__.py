"""Matching, sharing, forecast, coverage, diagnosis and generation: pure functions."""
