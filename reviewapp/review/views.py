from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from reviewapp.common.errors import ConflictError
from reviewapp.conversations.access import find_conversation
from reviewapp.review.claims import retry_check


@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    with suppress(ConflictError):  # a second click; the workspace shows the state either way
        retry_check(find_conversation(request, pk))
    return redirect("workspace", pk)
