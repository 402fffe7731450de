from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.crypto import constant_time_compare
from drf_spectacular.utils import extend_schema
from prometheus_client import generate_latest
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.common.api import validated_query
from reviewapp.common.errors import ErrorSerializer
from reviewapp.common.pagination import PageQuery
from reviewapp.jobs.models import QUEUE_OF_KIND, Job
from reviewapp.operations import jobs
from reviewapp.operations.metrics import SiteMetrics


class JobQuery(PageQuery):
    state = serializers.ChoiceField(jobs.OPEN_STATES, required=False)


class JobSerializer(serializers.ModelSerializer[Job]):
    queue = serializers.SerializerMethodField()
    conversation = serializers.IntegerField(source="conversation_id", allow_null=True)

    class Meta:
        model = Job
        fields = (
            *("id", "kind", "queue", "state", "conversation", "attempts", "progress", "error"),
            *("created_at", "due_at", "not_before", "started_at", "finished_at"),
        )

    def get_queue(self, job: Job) -> str:
        return QUEUE_OF_KIND[job.kind]


class QueueStateSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    workers = serializers.IntegerField(help_text="The site's live workers for this queue.")
    waiting = serializers.IntegerField(help_text="The team's jobs that are due now.")
    postponed = serializers.IntegerField(help_text="Those that wait for a later try.")
    running = serializers.IntegerField()
    failed = serializers.IntegerField()
    oldest_wait_seconds = serializers.FloatField()


class RetriedSerializer(serializers.Serializer[Any]):
    retried = serializers.IntegerField()


class Jobs(ListAPIView[Job]):
    serializer_class = JobSerializer
    queryset = Job.objects.none()

    @extend_schema(parameters=[JobQuery])
    def get(self, request: Request) -> Response:
        """For admins: the team's jobs that wait, run or have failed, oldest first."""
        response = self.list(request)
        log_access(request, Action.LIST, detail="jobs")  # an error can name a patient's file
        return response

    def get_queryset(self) -> QuerySet[Job]:
        team_id = signed_in_admin(self.request).team_id
        return jobs.listed_jobs(team_id, validated_query(JobQuery, self.request).get("state"))


@extend_schema(responses=QueueStateSerializer(many=True))
@api_view(["GET"])
def queues(request: Request) -> Response:
    """For admins: each queue's live workers, and the team's jobs in it."""
    states = jobs.queue_states(signed_in_admin(request).team_id)
    return Response(QueueStateSerializer(states, many=True).data)


@extend_schema(request=None, responses={202: JobSerializer, 409: ErrorSerializer})
@api_view(["POST"])
def retry(request: Request, pk: int) -> Response:
    """For admins: queue a failed job again. For training, the answer is a new run's job."""
    return Response(JobSerializer(jobs.retry(request, pk)).data, status=202)


@extend_schema(request=None, responses={202: RetriedSerializer})
@api_view(["POST"])
def retry_all(request: Request) -> Response:
    """For admins: queue all of the team's failed jobs again, but for training."""
    return Response({"retried": jobs.retry_all(request)}, status=202)


class Metrics(APIView):
    def check_permissions(self, request: Request) -> None:
        if not _is_the_sites_monitor(request):
            super().check_permissions(request)

    @extend_schema(responses={(200, "text/plain"): str})
    def get(self, request: Request) -> HttpResponse:
        """For admins: queues, workers and failures in the Prometheus text format.

        An admin's figures count their team's jobs. `Authorization: Bearer` with the site's
        `EARMARK_METRICS_TOKEN` counts every team's, and opens nothing else.
        """
        team_id = None if _is_the_sites_monitor(request) else signed_in_admin(request).team_id
        text = generate_latest(SiteMetrics(team_id))
        return HttpResponse(text, content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _is_the_sites_monitor(request: Request) -> bool:
    token, given = settings.EARMARK_METRICS_TOKEN, request.headers.get("Authorization", "")
    return bool(token) and constant_time_compare(given, f"Bearer {token}")
