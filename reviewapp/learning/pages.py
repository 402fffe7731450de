"""The Models page, and each version's own."""

import json
from dataclasses import asdict

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from detector.entailment.card import KINDS
from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.checks.choosing import checked_by_other_models
from reviewapp.learning.api.serializers import MAX_REASON_CHARACTERS
from reviewapp.learning.comparison import comparison_of
from reviewapp.learning.exclusions import exclusions_of
from reviewapp.learning.forms import ClientForm, RulesForm
from reviewapp.learning.labels.counting import describe_labels
from reviewapp.learning.labels.keeping import update_some_labels
from reviewapp.learning.models import Rules
from reviewapp.learning.promoting import has_earned_its_place
from reviewapp.learning.proposals import proposals
from reviewapp.learning.runs import runs_of
from reviewapp.registry import forms as vocabulary_forms
from reviewapp.registry.models import Promotion
from reviewapp.registry.versions import rollback_target, serving_version, versions_of

_PAGE_SIZE = 10
_CHANGES_SHOWN = 20


@require_safe
def models(request: HttpRequest) -> HttpResponse:
    team_id = signed_in_admin(request).team_id
    update_some_labels(team_id)
    rules, labels = Rules.of(team_id), describe_labels(team_id)
    needed = asdict(rules.needed)
    promotions = Promotion.objects.filter(team_id=team_id).select_related("version", "author")
    versions = (
        versions_of(team_id).select_related("run").defer("card", "run__inputs", "run__curves")
    )
    if proposed := proposals(team_id):
        log_access(request, Action.LIST)
    context = {
        "serving": serving_version(team_id),
        "earlier": rollback_target(team_id),
        "to_recheck": checked_by_other_models(team_id).count(),
        "promotions": list(promotions[:_CHANGES_SHOWN]),
        "run": runs_of(team_id).first(),
        "labels": labels,
        "has_clips": any(split["clip_minutes"] for split in labels["splits"]),
        "kinds": KINDS,
        "page": Paginator(versions, _PAGE_SIZE).get_page(request.GET.get("page")),
        "proposals": proposed,
        "term_kinds": vocabulary_forms.KINDS,
        "exclusions": exclusions_of(team_id),
        "client_form": ClientForm(),
        "rules_form": RulesForm(
            initial=needed
            | {"errors_among_them": needed["errors"], "needs_approval": rules.needs_approval}
        ),
    }
    return render(request, "learning/models.html", context)


@require_safe
def version(request: HttpRequest, pk: int) -> HttpResponse:
    team_id = signed_in_admin(request).team_id
    shown = get_object_or_404(versions_of(team_id), pk=pk)
    run = runs_of(team_id).filter(version=shown).first()
    settings = shown.card["data"].get("settings")
    context = {
        "version": shown,
        "settings": settings and json.dumps(settings, indent=2),
        "serving": serving_version(team_id),
        "is_earned": has_earned_its_place(team_id, shown),
        "longest_reason": MAX_REASON_CHARACTERS,
        "run": run,
        "comparison": run and run.gate and comparison_of(run.gate),
    }
    return render(request, "learning/version.html", context)
