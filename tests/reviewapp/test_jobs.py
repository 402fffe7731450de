import os
import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from multiprocessing import get_context
from pathlib import Path
from threading import Event

import pytest
from django.db import connection
from django.utils import timezone

from detector.errors import BadInputError
from reviewapp.accounts.models import Team
from reviewapp.jobs.doorbell import celery_app, ring
from reviewapp.jobs.leases import LeaseEndedError, take_next_job
from reviewapp.jobs.models import Job, JobKind, JobState, Presence, Queue
from reviewapp.jobs.presence import SILENCE, present
from reviewapp.jobs.queueing import (
    MAX_ATTEMPTS,
    MAX_DEATHS,
    enqueue,
    retry_if_failed,
    ring_again,
    take_back_jobs,
)
from reviewapp.jobs.worker import Worker

pytestmark = pytest.mark.django_db


def take():
    return take_next_job(Queue.CHECKS)


def let_time_pass():
    past = timezone.now() - timedelta(seconds=1)
    Job.objects.update(lease_ends_at=past, not_before=past)


def finish(lease):
    with lease.committing():
        Team.objects.create(name=f"result of attempt {lease.job.attempts}")


def test_the_job_due_soonest_is_taken_first_and_undated_ones_in_turn():
    now = timezone.now()
    undated, later = enqueue(JobKind.CHECK), enqueue(JobKind.CHECK, now + timedelta(days=2))
    newer, sooner = enqueue(JobKind.CHECK), enqueue(JobKind.CHECK, now + timedelta(hours=1))
    assert [lease.job for lease in iter(take, None)] == [sooner, later, undated, newer]


def test_a_worker_takes_only_from_its_own_queue():
    enqueue(JobKind.CHECK)
    prepare = enqueue(JobKind.PREPARE)
    assert take_next_job(Queue.PLAYBACK).job == prepare
    assert take_next_job(Queue.PLAYBACK) is None


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_take_each_job_once():
    jobs = Job.objects.bulk_create(Job(kind=JobKind.CHECK) for _ in range(40))

    def take_all(_):
        try:
            return [lease.job.pk for lease in iter(take, None)]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        taken = [pk for some in pool.map(take_all, range(4)) for pk in some]
    assert sorted(taken) == [job.pk for job in jobs]


def test_a_heartbeat_keeps_the_lease_and_publishes_progress():
    enqueue(JobKind.CHECK)
    lease = take()
    let_time_pass()
    lease.report(0.25)
    lease.renew()
    take_back_jobs(timezone.now())
    assert take() is None
    assert Job.objects.get().progress == 0.25


def test_a_worker_that_lost_its_lease_stores_nothing_and_is_told_to_stop():
    enqueue(JobKind.CHECK)
    paused = take()
    let_time_pass()
    take_back_jobs(timezone.now())
    successor = take()
    with pytest.raises(LeaseEndedError):
        finish(paused)
    paused.renew()
    with pytest.raises(LeaseEndedError):
        paused.report(0.5)
    finish(successor)
    assert Team.objects.get().name == "result of attempt 2"
    assert Job.objects.get().state == JobState.DONE


def test_a_job_that_keeps_killing_its_worker_fails_and_can_be_retried():
    job = enqueue(JobKind.CHECK)
    for _ in range(MAX_DEATHS):
        assert take()
        let_time_pass()
        take_back_jobs(timezone.now())
    assert take() is None
    assert "died 5 times" in Job.objects.get(state=JobState.FAILED).error
    assert retry_if_failed(job)
    assert take().job.attempts == 1
    assert not retry_if_failed(job)


@pytest.mark.django_db(transaction=True)
def test_a_job_that_kills_each_process_that_takes_it_blocks_no_other():
    deadly, harmless = enqueue(JobKind.CHECK), enqueue(JobKind.CHECK)

    def handle(lease):
        if lease.job == deadly:
            os.kill(os.getpid(), signal.SIGKILL)
        finish(lease)

    def run_a_worker():
        connection.close()
        process = get_context("fork").Process(target=Worker(Queue.CHECKS, handle).run_waiting_jobs)
        process.start()
        process.join()
        return process.exitcode

    for _ in range(MAX_DEATHS):
        assert [run_a_worker(), run_a_worker()] == [-signal.SIGKILL, 0]
        assert Job.objects.get(pk=harmless.pk).state == JobState.DONE
        let_time_pass()
        take_back_jobs(timezone.now())
    assert run_a_worker() == 0
    assert Job.objects.get(pk=deadly.pk).state == JobState.FAILED


@pytest.mark.django_db(transaction=True)
def test_a_job_that_may_have_killed_a_worker_shares_the_next_with_no_other():
    suspect, fresh = Job.objects.create(kind=JobKind.CHECK, attempts=1), enqueue(JobKind.CHECK)
    fresh_began, steps = Event(), []

    def handle(lease):
        if lease.job == fresh:
            fresh_began.set()
        fresh_began.wait(0.3)
        steps.append(lease.job)
        finish(lease)

    def work(_):
        worker.run_waiting_jobs()
        connection.close()

    worker = Worker(Queue.CHECKS, handle)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, range(2)))
    assert steps == [suspect, fresh]


def test_a_full_disk_uses_up_no_attempt_and_the_job_says_why_it_waits():
    enqueue(JobKind.CHECK)
    worker = Worker(Queue.CHECKS, lambda lease: Path("/dev/full").write_text("a result"))
    for _ in range(MAX_ATTEMPTS + 1):
        worker.run_waiting_jobs()
        let_time_pass()
    waiting = (JobState.QUEUED, 0, "The server's disk is full.")
    assert Job.objects.values_list("state", "attempts", "error").get() == waiting
    Worker(Queue.CHECKS, finish).run_waiting_jobs()
    assert Job.objects.values_list("state", "error").get() == (JobState.DONE, "")


def test_a_lease_that_ran_out_in_an_outage_has_one_sweep_in_which_to_be_renewed():
    enqueue(JobKind.CHECK)
    take()
    other = Worker(Queue.PLAYBACK, finish)
    other.sweep()
    Job.objects.update(lease_ends_at=timezone.now())
    other.sweep()
    assert Job.objects.get().state == JobState.RUNNING
    other.sweep()
    assert Job.objects.get().state == JobState.QUEUED


def test_a_worker_is_present_and_healthy_until_it_falls_silent(tmp_path):
    Worker(Queue.PLAYBACK, finish, tmp_path / "health").sweep()
    assert [row.queue for row in present()] == ["playback"]
    assert (tmp_path / "health").exists()
    Presence.objects.update(seen_at=timezone.now() - SILENCE)
    assert not present()


def test_an_unexpected_error_is_tried_again_after_a_pause_up_to_the_cap():
    enqueue(JobKind.CHECK)
    worker = Worker(Queue.CHECKS, lambda lease: int("Quillfeather"))
    for attempt in range(1, MAX_ATTEMPTS + 1):
        worker.run_waiting_jobs()
        assert Job.objects.get().attempts == attempt
        let_time_pass()
    assert "Quillfeather" not in Job.objects.get(state=JobState.FAILED).error


def test_bad_input_fails_at_once_with_a_cause_that_is_not_logged(caplog):
    def refuse(lease):
        raise BadInputError("Quillfeather.mp3", "it is damaged")

    enqueue(JobKind.CHECK)
    Worker(Queue.CHECKS, refuse).run_waiting_jobs()
    assert Job.objects.get(state=JobState.FAILED).error == "Quillfeather.mp3: it is damaged"
    assert "failed" in caplog.text
    assert "Quillfeather" not in caplog.text


def test_a_worker_that_is_stopped_hands_its_job_back_uncounted():
    def be_stopped(lease):
        worker.stop()
        lease.report(0.5)

    enqueue(JobKind.CHECK)
    worker = Worker(Queue.CHECKS, be_stopped)
    worker.run_waiting_jobs()
    assert Job.objects.values_list("state", "attempts").get() == (JobState.QUEUED, 0)


@pytest.mark.parametrize("rings", [0, 5], ids=["lost", "piled up"])
def test_the_sweep_leaves_one_ring_for_each_waiting_job(rings):
    Job.objects.bulk_create(Job(kind=JobKind.TRAIN) for _ in range(2))
    for _ in range(rings):
        ring(Queue.TRAINING)
    ring_again(Queue.TRAINING)
    with celery_app.connection_for_read() as broker:
        assert broker.default_channel.queue_declare("training").message_count == 2
