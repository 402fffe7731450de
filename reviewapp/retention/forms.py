from typing import Any

from django import forms

from reviewapp.common.api import MAX_ID
from reviewapp.retention.models import MAX_DAYS, MAX_REASON_CHARACTERS


def _days(if_none: str) -> forms.IntegerField:
    widget = forms.NumberInput({"placeholder": if_none})
    return forms.IntegerField(min_value=1, max_value=MAX_DAYS, required=False, widget=widget)


class ClocksForm(forms.Form):
    text_days = _days("For ever")
    audio_days = _days("As the text")
    labels_days = _days("As the text")


class LegalHoldForm(forms.Form):
    conversation = forms.IntegerField(min_value=1, max_value=MAX_ID, required=False)
    reason = forms.CharField(max_length=MAX_REASON_CHARACTERS)
    whole_team = forms.BooleanField(required=False)

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        if "conversation" in fields and fields["whole_team"] == bool(fields["conversation"]):
            self.add_error("conversation", "Give a number, or else tick the whole team.")
        return fields
