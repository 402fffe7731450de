"""What the apps above this one can act on."""

from django.dispatch import Signal

# Sent with `job` in the transaction that fails it for good, just before its row changes.
failing = Signal()
