import sys

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.http import require_safe

from reviewapp.common.outages import outage_behind


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return HttpResponse("the database is not ready\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


@require_safe
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api_docs.html")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    answer = _for_a_program(request, 400, "parse_error", "The request is malformed.")
    return answer or defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    hint = "" if request.path.endswith("/") else " The API's addresses end in a slash."
    answer = _for_a_program(request, 404, "not_found", "Not found." + hint)
    return answer or defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if outage := outage_behind(sys.exception()):
        answer = _for_a_program(request, outage.status, outage.code, outage.detail)
        page = render_to_string("500.html", {"explanation": outage.detail})
        return answer or HttpResponse(page, status=outage.status)
    answer = _for_a_program(request, 500, "error", "The server failed. Its log says where.")
    return answer or defaults.server_error(request)


def _for_a_program(
    request: HttpRequest, status: int, code: str, detail: str
) -> JsonResponse | None:
    """What goes wrong outside an API view still has the shape of the API's errors."""
    if not request.path.startswith("/api/"):
        return None
    return JsonResponse({"detail": detail, "code": code}, status=status)
