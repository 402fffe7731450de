"""Looks for faults in a site's set-up and its files, and says what to do about each."""
