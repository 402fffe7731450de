"""The workspace's page: a scribe's review of a conversation, or a lead's of a held one."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.keys import unsent_key
from reviewapp.accounts.models import Action, User
from reviewapp.conversations.access import find_kept
from reviewapp.conversations.listening import heard_spans, played_spans
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.review.claims import obstacle_to_claiming
from reviewapp.review.feedback import holds_shown_to
from reviewapp.review.holds import share_of
from reviewapp.review.models import Profile
from reviewapp.review.qa_serializers import HoldSerializer
from reviewapp.review.schema import ListeningSerializer
from reviewapp.review.serializers import ConversationSerializer

_CONVERSATION_ROUTES = (
    *("result", "audio", "peaks", "changes", "history", "questions", "holds", "releases"),
    *("claim", "played", "edits", "restore", "finish", "reject", "reopen", "copy"),
)
_PERSONAL_ROUTES = ("next", "complete", "preferences", "expansions")


@require_safe
@ensure_csrf_cookie
def workspace(request: HttpRequest, pk: int) -> HttpResponse:
    conversation, user = find_kept(request, pk), signed_in_user(request)
    if conversation.text_expired_at:
        return render(request, "review/expired.html", {"conversation": conversation})
    log_access(request, Action.READ, pk)
    holds = list(holds_shown_to(user, conversation))
    last = holds[-1] if holds else None
    is_ruling = user.is_lead and last is not None and not last.ending
    data = _workspace_data(conversation, user) | {
        "holds": HoldSerializer(holds, many=True).data,
        "is_ruling": is_ruling,
    }
    context = {
        "conversation": conversation,
        "workspace": data,
        "hold": last,
        "is_ruling": is_ruling,
        "share": share_of([user.pk]),
    }
    return render(request, "review/workspace.html", context)


def _workspace_data(conversation: Conversation, user: User) -> dict[str, Any]:
    pk, profile = conversation.pk, Profile.of(user)
    urls = {name: reverse(f"api-{name}", args=[pk]) for name in _CONVERSATION_ROUTES}
    urls |= {name: reverse(f"api-{name}") for name in _PERSONAL_ROUTES}
    urls["progress"] = reverse("api-progress", query={"id": pk})
    urls["queue"], urls["qa"] = reverse("conversation-list"), reverse("qa")
    listening = {"heard": heard_spans(conversation), "played": played_spans(conversation, user)}
    obstacle = obstacle_to_claiming(conversation, user)
    return {
        "conversation": ConversationSerializer(conversation).data,
        "obstacle": obstacle and {"code": obstacle.code, "detail": str(obstacle)},
        "unsent_key": unsent_key(user, f"conversation {pk}"),
        **ListeningSerializer(listening).data,
        "user": {"id": user.pk, "name": user.username, "is_qa": user.is_lead},
        "preferences": profile.preferences,
        "expansions": profile.expansions,
        "urls": urls,
    }
