from django.urls import include, path

from reviewapp.accounts.api import own as own_api
from reviewapp.accounts.api import people as people_api
from reviewapp.accounts.pages import doorway, own, people

_accounts = [
    path("login/", doorway.password, name="login"),
    path("logout/", doorway.sign_out, name="logout"),
    path("second-step/", doorway.code, name="second-step"),
    path("sso/", doorway.leave_for_sso, name="sso"),
    path("sso/callback/", doorway.return_from_sso, name="sso-callback"),
    path("first-admin/", doorway.first_admin, name="first-admin"),
    path("join/", doorway.join, name="join"),
    path("me/", own.account, name="account"),
    path("tokens/<int:pk>/revoke/", own.revoke_token, name="revoke-token"),
]
_people = [
    path("", people.everyone, name="people"),
    path("<int:pk>/", people.one_person, name="person"),
    path("invitations/<int:pk>/withdraw/", people.withdraw_invitation, name="withdraw-invitation"),
]
_api = [
    path("me/password/", own_api.password, name="api-password"),
    path("me/second-step/", own_api.SecondStep.as_view(), name="api-second-step"),
    path("me/second-step/off/", own_api.turn_off_second_step, name="api-second-step-off"),
    path("me/recovery-codes/", own_api.recovery_codes, name="api-recovery-codes"),
    path("me/session/", own_api.Session.as_view(), name="api-session"),
    path("tokens/", own_api.Tokens.as_view(), name="api-tokens"),
    path("tokens/<int:pk>/", own_api.revoke_token, name="api-token"),
    path("people/", people_api.People.as_view(), name="api-people"),
    path("people/<int:pk>/", people_api.Person.as_view(), name="api-person"),
    path("people/<int:pk>/tokens/", people_api.TokensOfPerson.as_view(), name="api-person-tokens"),
    path("people/<int:pk>/unlock/", people_api.unlock, name="api-unlock"),
    path("people/<int:pk>/reset-password/", people_api.reset_password, name="api-reset-password"),
    path(
        "people/<int:pk>/reset-second-step/",
        people_api.reset_second_step,
        name="api-reset-second-step",
    ),
    path("invitations/", people_api.Invitations.as_view(), name="api-invitations"),
    path("invitations/<int:pk>/", people_api.withdraw_invitation, name="api-invitation"),
    path("teams/", people_api.Teams.as_view(), name="api-teams"),
]

urlpatterns = [
    path("accounts/", include(_accounts)),
    path("settings/people/", include(_people)),
    path("api/v1/", include(_api)),
]
