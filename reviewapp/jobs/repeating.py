"""Background threads that outlast an outage."""

import logging
import time
from collections.abc import Callable
from threading import Thread

from django.db import close_old_connections

logger = logging.getLogger(__name__)


def attempt(step: Callable[[], object]) -> None:
    try:
        step()
    except Exception:
        logger.exception("The database or the broker cannot be used")
    close_old_connections()


def repeat(seconds: float, *steps: Callable[[], object]) -> None:
    """The steps share a thread, and so a connection to the database."""

    def loop() -> None:
        while True:
            for step in steps:
                attempt(step)
            time.sleep(seconds)

    Thread(target=loop, daemon=True).start()
