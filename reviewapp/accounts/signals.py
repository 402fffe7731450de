from django.dispatch import Signal

# Sent inside the transaction, with `user`, whose `team` is still the one that they are leaving.
left_team = Signal()
