"""The database and what it must hold, the broker, storage and the workers."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Max
from django.utils import timezone

from reviewapp.accounts.models import Role, User
from reviewapp.jobs.models import Chore, JobState
from reviewapp.jobs.presence import present
from reviewapp.operations import readiness
from reviewapp.operations.doctor.findings import Finding, counted, fault, ok, warning
from reviewapp.operations.jobs import open_jobs
from reviewapp.operations.schema import applied_migrations, known_migrations
from reviewapp.retention.log.forwarding import forwarding_state
from reviewapp.retention.sealing import is_sealed

_MAX_SKEW = timedelta(seconds=5)  # a lease lasts 30


def database() -> Iterator[Finding]:
    readiness.database_answers()
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA quick_check(1)")
            is_damaged = cursor.fetchone() != ("ok",)
            cursor.execute("PRAGMA foreign_key_check")
            if is_damaged or cursor.fetchone():
                yield fault("The SQLite file is damaged.", "Restore the latest backup.")
                return
    yield ok(f"{connection.display_name} answers.")


def migrations() -> Iterator[Finding]:
    applied, known = applied_migrations(), known_migrations()
    if applied - known:
        yield fault("A newer Earmark has upgraded this database.", "Upgrade Earmark here too.")
    elif not applied:
        advice = "Check EARMARK_HOME and DATABASE_URL. For a new site, run `earmark migrate`."
        yield fault("The database holds no site.", advice)
    elif pending := known - applied:
        advice = "Take a backup, then run `earmark migrate`."
        yield fault(f"The database lacks {counted(len(pending), 'migration')}.", advice)
    else:
        yield ok("All are applied.")


def access_log() -> Iterator[Finding]:
    if is_sealed():
        yield ok("It is append-only.")
    else:
        advice = "Run `earmark migrate`, which puts them back, and find out who removed them."
        yield fault("The triggers that keep it append-only are gone.", advice)
    if (forwarding := forwarding_state()) and forwarding.error:
        message = f"Forwarding is {counted(forwarding.waiting, 'line')} behind: {forwarding.error}"
        yield warning(message, "Check EARMARK_LOG_FORWARD and the collector. No line is lost.")


def admins() -> Iterator[Finding]:
    """Single sign-on groups can demote a team's last, since the provider has the last word."""
    people = User.objects.filter(is_active=True)
    without = people.exclude(team__in=people.filter(role=Role.ADMIN).values("team"))
    if names := tuple(sorted(set(without.values_list("team__name", flat=True)))):
        advice = "Run `earmark user change NAME --role admin`, or add someone to its admins' group."
        yield warning(f"There is no admin in {counted(len(names), 'team')}.", advice, names)
    else:
        yield ok("No team lacks one.")


def broker() -> Iterator[Finding]:
    readiness.broker_answers()
    yield ok("It answers.")


def storage() -> Iterator[Finding]:
    if readiness.storage_keeps_files():
        yield ok("A file was written, read and removed.")
    else:
        yield fault("A file came back changed.", "Check the disk or the S3 service.")


def workers() -> Iterator[Finding]:
    advice = "Start `earmark serve`, or each `earmark worker --queue NAME` and the scheduler."
    if not (present().exists() or open_jobs(None).exclude(state=JobState.FAILED).exists()):
        yield warning("The site is stopped, and no job waits.", advice)
    elif absent := readiness.absent_processes():
        yield fault(f"Nothing is running for: {', '.join(absent)}.", advice)
    else:
        yield ok("Each queue has a worker, and the scheduler runs.")
    if failed := open_jobs(None).filter(state=JobState.FAILED).count():
        yield warning(f"{counted(failed, 'job')} failed.", "See why under Settings, Jobs.")
    if failing := tuple(Chore.objects.filter(is_failing=True).values_list("name", flat=True)):
        yield warning("Periodic work is failing.", "The scheduler's log says where.", failing)


def clock() -> Iterator[Finding]:
    advice = "Set every machine's clock by NTP. Leases, claims and one-time codes depend on it."
    before = timezone.now()
    others = {
        "a worker's": present().aggregate(at=Max("seen_at"))["at"],
        "the last migration's": MigrationRecorder(connection).migration_qs.aggregate(
            at=Max("applied")
        )["at"],
    }
    is_ahead = False
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT clock_timestamp()")
            [others["the database's"]] = cursor.fetchone()
        is_ahead = before - others["the database's"] > _MAX_SKEW
    later = [name for name, at in others.items() if at and at - timezone.now() > _MAX_SKEW]
    if is_ahead:
        yield fault("This machine's time is ahead of the database's.", advice)
    elif later:
        yield fault(f"This machine's time is behind {' and '.join(later)}.", advice)
    else:
        yield ok("It agrees with the database and the workers.")
