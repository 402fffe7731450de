"""Figures for Prometheus. Each is read from the database, so any web process gives the same."""

from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from reviewapp.jobs.models import Chore
from reviewapp.operations.jobs import queue_states
from reviewapp.operations.readiness import latest_probe

_STATES = ("waiting", "postponed", "running", "failed")


class SiteMetrics(Collector):
    def __init__(self, team_id: int | None) -> None:
        """Jobs are counted for that team, or with None for all."""
        self._team_id = team_id

    def collect(self) -> Iterator[GaugeMetricFamily]:
        jobs = _gauge("jobs", "Jobs that are not done.", "queue", "state")
        wait = _gauge("queue_oldest_wait_seconds", "The longest wait of a due job.", "queue")
        workers = _gauge("workers", "Workers that have shown life in the last 30 s.", "queue")
        for queue in queue_states(self._team_id):
            for state in _STATES:
                jobs.add_metric([queue.name, state], getattr(queue, state))
            wait.add_metric([queue.name], queue.oldest_wait_seconds)
            workers.add_metric([queue.name], queue.workers)
        failing = _gauge("chore_failing", "1 if this periodic work failed last time.", "chore")
        for chore in Chore.objects.order_by("name"):
            failing.add_metric([chore.name], chore.is_failing)
        ready = _gauge("ready", "1 if this part passes the readiness probe.", "part")
        for part, passes in latest_probe.get().items():
            ready.add_metric([part], passes)
        yield from (jobs, wait, workers, failing, ready)


def _gauge(name: str, about: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"earmark_{name}", about, labels=labels)
