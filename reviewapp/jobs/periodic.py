from datetime import timedelta

from reviewapp.jobs.presence import forget_the_gone

SCHEDULE = {forget_the_gone: timedelta(hours=1)}
