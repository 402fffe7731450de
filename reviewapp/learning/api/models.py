"""Versions, and the runs that make them."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.checks.choosing import check_unreviewed_again
from reviewapp.common.api import validated, validated_strictly
from reviewapp.common.errors import ErrorSerializer
from reviewapp.learning import promoting, runs
from reviewapp.learning.api import serializers as shapes
from reviewapp.learning.models import Rules, Run
from reviewapp.registry.models import ModelVersion, Promotion
from reviewapp.registry.versions import roll_back, serving_version, versions_of


def _described(request: Request, version: ModelVersion) -> Response:
    serving = serving_version(signed_in_admin(request).team_id)
    return Response(shapes.ModelVersionSerializer(version, context={"serving": serving}).data)


def _find_run(request: Request, pk: int) -> Run:
    return get_object_or_404(runs.runs_of(signed_in_admin(request).team_id), pk=pk)


class Versions(ListAPIView[ModelVersion]):
    """For admins: the models that can serve the team, newest first."""

    serializer_class = shapes.ModelVersionSerializer

    def get_queryset(self) -> QuerySet[ModelVersion]:
        return versions_of(signed_in_admin(self.request).team_id).select_related("run")

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        if args:  # the schema asks too, with no versions and no user
            kwargs["context"] = {"serving": serving_version(signed_in_admin(self.request).team_id)}
        return self.serializer_class(*args, **kwargs)


@extend_schema(responses=shapes.ModelVersionSerializer)
@api_view(["GET"])
def version(request: Request, pk: int) -> Response:
    """For admins: a model and its card."""
    versions = versions_of(signed_in_admin(request).team_id)
    return _described(request, get_object_or_404(versions, pk=pk))


@extend_schema(
    request=shapes.PromoteSerializer,
    responses={200: shapes.ModelVersionSerializer, 409: ErrorSerializer},
)
@api_view(["POST"])
def promote(request: Request, pk: int) -> Response:
    """For admins: serve a model. It needs a reason unless it passed against the serving one."""
    admin = signed_in_admin(request)
    chosen = get_object_or_404(versions_of(admin.team_id), pk=pk)
    reason = validated(shapes.PromoteSerializer, request.data)["reason"]
    promoting.promote(admin.team_id, chosen, admin, reason)
    log_access(request, Action.CONFIGURE, detail=f"promoted {chosen}")
    return _described(request, chosen)


@extend_schema(
    request=shapes.RollbackSerializer,
    responses={200: shapes.ModelVersionSerializer, 409: ErrorSerializer},
)
@api_view(["POST"])
def rollback(request: Request) -> Response:
    """For admins: go back to the model that served before this one."""
    admin = signed_in_admin(request)
    seen_id = validated_strictly(shapes.RollbackSerializer, request.data)["serving"]
    restored = roll_back(admin.team_id, admin, seen_id)
    log_access(request, Action.CONFIGURE, detail=f"rolled back to {restored}")
    return _described(request, restored)


@extend_schema(request=None, responses=shapes.QueuedSerializer)
@api_view(["POST"])
def recheck(request: Request) -> Response:
    """For admins: have the serving model judge unreviewed conversations that another checked."""
    queued = check_unreviewed_again(signed_in_admin(request).team_id)
    log_access(request, Action.CONFIGURE, detail="rechecked the unreviewed")
    return Response({"queued": queued})


class Promotions(ListAPIView[Promotion]):
    """For admins: each change of the team's model, newest first."""

    serializer_class = shapes.PromotionSerializer

    def get_queryset(self) -> QuerySet[Promotion]:
        own = Promotion.objects.filter(team=signed_in_admin(self.request).team)
        return own.select_related("version", "author")


class Runs(ListAPIView[Run]):
    """For admins: the team's training runs, newest first."""

    serializer_class = shapes.RunSerializer

    def get_queryset(self) -> QuerySet[Run]:
        return runs.runs_of(signed_in_admin(self.request).team_id)

    @extend_schema(
        request=shapes.StartRunSerializer,
        responses={202: shapes.RunSerializer, 409: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        """For admins: retrain. The code of a 409 is `too_few_labels` or `running`."""
        admin = signed_in_admin(request)
        given = validated_strictly(shapes.StartRunSerializer, request.data)
        started = runs.start_run(admin.team_id, given["model"], admin, given["seed"])
        log_access(request, Action.CONFIGURE, detail=f"started {started}")
        return Response(shapes.RunSerializer(started).data, status=202)


@extend_schema(responses=shapes.RunSerializer)
@api_view(["GET"])
def run(request: Request, pk: int) -> Response:
    """For admins: a run's progress and curves and, once it is done, the gate's figures."""
    return Response(shapes.RunSerializer(_find_run(request, pk)).data)


@extend_schema(responses=shapes.RunInputSerializer(many=True))
@api_view(["GET"])
def run_labels(request: Request, pk: int) -> Response:
    """For admins: the conversations that a run used, each with the hash of its labels then."""
    return Response(shapes.describe_inputs(_find_run(request, pk)))


@extend_schema(request=None, responses={200: shapes.RunSerializer, 409: ErrorSerializer})
@api_view(["POST"])
def cancel(request: Request, pk: int) -> Response:
    """For admins: stop a run. It leaves no model."""
    runs.cancel_run(_find_run(request, pk))
    log_access(request, Action.CONFIGURE, detail=f"cancelled run {pk}")
    return Response(shapes.RunSerializer(_find_run(request, pk)).data)


class Retraining(APIView):
    serializer_class = shapes.RulesSerializer

    def get(self, request: Request) -> Response:
        """For admins: whether a model that passes needs approval, and the least amounts of data."""
        return Response(shapes.RulesSerializer(Rules.of(signed_in_admin(request).team_id)).data)

    def patch(self, request: Request) -> Response:
        """For admins: change any of them."""
        team_id = signed_in_admin(request).team_id
        given = validated_strictly(shapes.RulesSerializer, request.data)
        runs.set_rules(team_id, given.get("needs_approval"), given.get("needed", {}))
        log_access(request, Action.CONFIGURE, detail="retraining rules")
        return self.get(request)
