"""Adapts a CTC acoustic model to new audio, from reviewed text and selected automatic text."""
