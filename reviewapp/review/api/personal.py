"""What helps one person type and listen: preferences, expansions and completions."""

import json
from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import signed_in_user
from reviewapp.common.api import validated
from reviewapp.registry.current import detection_for
from reviewapp.review.models import Profile

_MAX_PREFERENCES_KB = 64
_MAX_EXPANSIONS = 5000
_MAX_ABBREVIATION = 40
_COMPLETIONS = 8
_SHORTEST_PREFIX = 2


class ExpansionsSerializer(serializers.Serializer[Any]):
    expansions = serializers.DictField(child=serializers.CharField(max_length=2000))

    def validate_expansions(self, expansions: dict[str, str]) -> dict[str, str]:
        if len(expansions) > _MAX_EXPANSIONS:
            raise serializers.ValidationError(f"Keep at most {_MAX_EXPANSIONS} expansions.")
        for short in expansions:
            if not (short.split() == [short] and short.isprintable()) or short[_MAX_ABBREVIATION:]:
                raise serializers.ValidationError(
                    f"An abbreviation is one word of at most {_MAX_ABBREVIATION} characters."
                )
        return expansions


class PrefixSerializer(serializers.Serializer[Any]):
    prefix = serializers.CharField(allow_blank=True, max_length=100)


class CompletionSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    group = serializers.CharField()
    is_drug = serializers.BooleanField()


class CompletionsSerializer(serializers.Serializer[Any]):
    terms = CompletionSerializer(many=True)


class Preferences(APIView):
    @extend_schema(responses=dict)
    def get(self, request: Request) -> Response:
        """Your keys and your settings for the workspace."""
        return Response(Profile.of(signed_in_user(request)).preferences)

    @extend_schema(request=dict, responses=dict)
    def patch(self, request: Request) -> Response:
        """Replace the top-level keys that are sent. Null removes one."""
        sent = serializers.DictField(allow_empty=True).run_validation(request.data)
        with transaction.atomic():
            profiles = Profile.objects.select_for_update()
            profile, _ = profiles.get_or_create(user=signed_in_user(request))
            merged = profile.preferences | sent
            profile.preferences = {key: value for key, value in merged.items() if value is not None}
            _require_small(profile.preferences)
            profile.save()
        return Response(profile.preferences)


class Expansions(APIView):
    @extend_schema(responses=ExpansionsSerializer)
    def get(self, request: Request) -> Response:
        """Your abbreviations, and the text that each stands for."""
        return Response({"expansions": Profile.of(signed_in_user(request)).expansions})

    @extend_schema(request=ExpansionsSerializer, responses=ExpansionsSerializer)
    def put(self, request: Request) -> Response:
        """Replace all of them."""
        fields = validated(ExpansionsSerializer, request.data)
        Profile.objects.update_or_create(user=signed_in_user(request), defaults=fields)
        return Response(fields)


@extend_schema(request=PrefixSerializer, responses=CompletionsSerializer)
@api_view(["POST"])
def complete(request: Request) -> Response:
    """Medical terms that start this way. This is a POST so that no typed text is in a URL."""
    prefix = validated(PrefixSerializer, request.data)["prefix"]
    lexicon = detection_for(signed_in_user(request).team_id).lexicon
    terms = lexicon.starting_with(prefix, _COMPLETIONS) if len(prefix) >= _SHORTEST_PREFIX else []
    return Response(CompletionsSerializer({"terms": terms}).data)


def _require_small(preferences: dict[str, Any]) -> None:
    if len(json.dumps(preferences, ensure_ascii=False)) > _MAX_PREFERENCES_KB * 1024:
        raise serializers.ValidationError(f"Preferences are limited to {_MAX_PREFERENCES_KB} KB.")
