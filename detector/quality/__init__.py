"""Estimates how much of a transcript is wrong with no reference, and selects what is clean."""
