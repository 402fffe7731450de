from datetime import timedelta

from reviewapp.retention.expiring import apply_retention
from reviewapp.retention.log.forwarding import forward_access_log
from reviewapp.retention.removals import finish_removals

SCHEDULE = {
    apply_retention: timedelta(hours=1),
    finish_removals: timedelta(minutes=1),
    forward_access_log: timedelta(seconds=10),
}
