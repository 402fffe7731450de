"""How a review ends. Each is sent inside the transaction, with the conversation locked.

The sender is the class of the first argument.
"""

from django.dispatch import Signal

# release, is_new. A review that ends with the text of the last release makes no new one, but may
# have added verdicts or listening: then the last release is sent again, with is_new False.
released = Signal()
held = Signal()  # hold
returned = Signal()  # hold
reopened = Signal()  # conversation, user
rejected = Signal()  # conversation, user
withdrawn = Signal()  # release, once, when a rejection takes it back

# team_id, conversation_id: it is to be deleted, or a finished audit of it is. Unlike the others,
# this comes before the conversation is locked, for locks that go first. A receiver can stop the
# deletion with a ConflictError.
deleting = Signal()
