"""Refusals, and the one shape in which the API gives them."""

from typing import Any

from django.core import exceptions as django_errors
from django.http import Http404
from rest_framework import exceptions, serializers
from rest_framework.fields import get_error_detail
from rest_framework.response import Response
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler


class ConflictError(Exception):
    """The request was sound, but the conversation has moved on or is someone else's."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code

    def as_response(self, **extra: Any) -> Response:
        return Response({"detail": str(self), "code": self.code, **extra}, status=409)


class ExpiredError(Http404):
    """Retention has deleted the text. The API says so, where a 404 would leave people guessing."""


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField(help_text="The cause, for a person to read.")
    code = serializers.CharField(help_text="The cause, for a program.")

    def get_fields(self) -> dict[str, serializers.Field[Any, Any, Any, Any]]:
        about = "With the code `invalid`: the messages for each field."
        return super().get_fields() | {
            "fields": serializers.DictField(required=False, help_text=about)
        }


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ConflictError):
        return error.as_response()
    if isinstance(error, django_errors.RequestDataTooBig):
        return Response({"detail": "The request is too large.", "code": "too_large"}, status=413)
    if isinstance(error, django_errors.SuspiciousOperation):  # too many files or fields
        error = exceptions.ParseError()
    if isinstance(error, django_errors.ValidationError):
        return _invalid(error.messages[0], get_error_detail(error))
    if isinstance(error, exceptions.ValidationError):
        return _invalid(_first_message(error.detail), error.detail)
    if isinstance(error, ExpiredError):
        error = exceptions.NotFound(str(error), "expired")
    if isinstance(error, Http404 | django_errors.ObjectDoesNotExist):  # or deleted just now
        error = exceptions.NotFound()
    response = exception_handler(error, context)
    if response is not None:
        response.data["code"] = response.data["detail"].code
    return response


def _invalid(detail: str, fields: Any) -> Response:
    by_field = fields if isinstance(fields, dict) else {api_settings.NON_FIELD_ERRORS_KEY: fields}
    return Response({"detail": detail, "code": "invalid", "fields": by_field}, status=400)


def _first_message(detail: Any) -> str:
    if isinstance(detail, dict):
        field, problems = next(iter(detail.items()))
        named = "" if field == api_settings.NON_FIELD_ERRORS_KEY else f"{field}: "
        return named + _first_message(problems)
    if isinstance(detail, list):  # of many objects, those that are sound have an empty entry
        return _first_message(next(filter(None, detail)))
    return str(detail)
