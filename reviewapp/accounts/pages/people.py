"""An admin's pages: the team's people, and one of them."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from reviewapp.accounts import invitations, people, teams
from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.lockout import locked_among
from reviewapp.accounts.models import User
from reviewapp.accounts.pages.forms import InvitationForm, RoleForm, TeamForm, refusals_on
from reviewapp.common.errors import ConflictError


@require_http_methods(["GET", "HEAD", "POST"])
def everyone(request: HttpRequest) -> HttpResponse:
    """Its forms post here, since a new link is shown in the answer and never stored."""
    admin, task, link = signed_in_admin(request), request.POST.get("task"), None
    invitation_form = InvitationForm(request.POST if task == "invite" else None)
    team_form = TeamForm(request.POST if task == "team" else None)
    if invitation_form.is_valid():
        with refusals_on(invitation_form):
            link = invitations.invite(request, admin.team, **invitation_form.cleaned_data)
            invitation_form = InvitationForm()
    if team_form.is_valid():
        with refusals_on(team_form):
            link = teams.start_team(request, **team_form.cleaned_data)
            team_form = TeamForm()
    members = list(people.managed_by(request))
    context = {
        "active": [person for person in members if person.is_active],
        "deactivated": [person for person in members if not person.is_active],
        "locked": locked_among(members),
        "invitations": invitations.newcomers(admin.team_id),
        "invitation_form": invitation_form,
        "teams": teams.teams_seen_by(request) if admin.is_site_admin else None,
        "team_form": team_form,
        "link": link,
        "has_sso": bool(settings.EARMARK_OIDC),
    }
    is_refused = invitation_form.errors or team_form.errors
    return render(request, "accounts/people.html", context, status=400 if is_refused else 200)


@require_POST
def withdraw_invitation(request: HttpRequest, pk: int) -> HttpResponse:
    invitations.withdraw_one(request, pk)
    messages.success(request, "The invitation is withdrawn.")
    return redirect("people")


@require_http_methods(["GET", "HEAD", "POST"])
def one_person(request: HttpRequest, pk: int) -> HttpResponse:
    admin, person = signed_in_admin(request), people.find_person(request, pk)
    task, link, status = request.POST.get("task"), None, 200
    try:
        if task == "reset-password":
            link = people.reset_password(request, person)
        elif outcome := _change(request, person, task):
            messages.success(request, outcome)
            has_stepped_down = person == admin and not (person.is_admin and person.is_active)
            return redirect("conversation-list") if has_stepped_down else redirect("person", pk)
    except ConflictError as error:
        messages.error(request, str(error))
        status = 409
    context = {
        "person": person,
        "is_locked": bool(locked_among([person])),
        "may_reset": people.may_reset(admin, person),
        "tokens": person.tokens.all(),
        "link": link,
    }
    return render(request, "accounts/person.html", context, status=status)


def _change(request: HttpRequest, person: User, task: str | None) -> str | None:
    """Says what has been done."""
    role_form = RoleForm(request.POST)
    match task:
        case "role" if role_form.is_valid():
            people.change_role(request, person, role_form.cleaned_data["role"])
            return f"The role of {person} is now {person.get_role_display()}."
        case "deactivate":
            people.set_active(request, person, False)
            return f"{person} is deactivated."
        case "reactivate":
            people.set_active(request, person, True)
            return f"{person} can sign in again."
        case "unlock":
            people.unlock(request, person)
            return f"{person} is unlocked."
        case "reset-second-step":
            people.reset_second_step(request, person)
            return f"The second step of {person} is off."
    return None
