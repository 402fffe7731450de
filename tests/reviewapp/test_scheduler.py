from datetime import timedelta
from threading import Event

import pytest
from django.utils import timezone

from reviewapp.jobs.models import Chore
from reviewapp.jobs.scheduler import Scheduler, site_schedule

pytestmark = pytest.mark.django_db(transaction=True)

DAY = timedelta(days=1)


def take_turns(scheduler):
    for turn in scheduler.start_due_turns():
        turn.join()


def test_of_two_schedulers_one_takes_a_turn_and_slow_work_delays_no_other():
    may_end, done = Event(), []

    def slow():
        may_end.wait()
        done.append("slow")

    def quick():
        done.append("quick")

    one, other = Scheduler({slow: DAY, quick: DAY}), Scheduler({slow: DAY, quick: DAY})
    slow_turn, quick_turn = one.start_due_turns()
    quick_turn.join()
    Chore.objects.filter(name="slow").update(due_at=timezone.now())
    assert one.start_due_turns() + other.start_due_turns() == []
    may_end.set()
    slow_turn.join()
    assert one.start_due_turns() + other.start_due_turns() == []
    assert done == ["quick", "slow"]


def test_work_that_fails_says_so_and_is_tried_again_long_before_its_next_turn():
    divisors = iter([0, 1])
    scheduler = Scheduler({(lambda: 1 / next(divisors)): DAY})
    take_turns(scheduler)
    failed = Chore.objects.get(is_failing=True, succeeded_at=None)
    assert failed.due_at < timezone.now() + timedelta(minutes=2)
    Chore.objects.update(due_at=timezone.now())
    take_turns(scheduler)
    assert Chore.objects.get(is_failing=False).due_at > timezone.now() + DAY / 2


def test_the_apps_periodic_work_is_found_and_no_two_pieces_share_a_name():
    names = [work.__name__ for work in site_schedule()]
    assert {"clear_expired", "forget_the_gone", "remove_abandoned_files"} <= set(names)
    assert len(names) == len(set(names))
