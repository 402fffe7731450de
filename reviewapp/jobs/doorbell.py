"""Celery as a doorbell: a message says only that a queue has work, so losing one costs seconds."""

import logging
import os

from celery import Celery
from django.conf import settings

from reviewapp.jobs.models import Queue

ANSWER_TASK = "earmark.answer"

logger = logging.getLogger(__name__)

# An upload must not hang on a broker that is down.
_NETWORK_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 5}
# A worker whose acknowledgement Redis missed would never be rung again, and no ring needs one.
_NETWORK_OPTIONS["ack_emulation"] = False

if os.environ.get("CELERY_BROKER_URL"):  # Celery prefers this to the address that it is given
    os.environ["CELERY_BROKER_URL"] = settings.CELERY_BROKER_URL
celery_app = Celery("earmark", broker=settings.CELERY_BROKER_URL)
celery_app.conf.update(
    broker_connection_max_retries=None,
    broker_transport_options={} if settings.HAS_EMBEDDED_BROKER else _NETWORK_OPTIONS,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # else it warns; ours are spared
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
)


def listen_for(queue: Queue) -> None:
    """Only the embedded broker has to be polled, and most often where a scribe is waiting."""
    if settings.HAS_EMBEDDED_BROKER:
        from kombu.transport import sqlalchemy  # here, since it would slow every command's start

        # Not a transport option, because this transport hands all of those to SQLAlchemy.
        sqlalchemy.Transport.polling_interval = 0.05 if queue == Queue.RECHECKS else 0.2


def ring(queue: Queue) -> None:
    try:
        celery_app.send_task(ANSWER_TASK, queue=queue.value, ignore_result=True)
    except Exception:
        logger.exception("The broker cannot be reached; the sweep will ring for %s", queue.value)


def silence(queue: Queue) -> None:
    """Drop the queue's messages. The embedded broker would keep even answered ones for ever."""
    with celery_app.connection_for_write() as connection:
        celery_app.amqp.queues[queue.value](connection.default_channel).purge()
