from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore

SCHEDULE = {SessionStore.clear_expired: timedelta(hours=1)}
