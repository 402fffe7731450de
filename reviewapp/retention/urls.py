from django.urls import include, path

from reviewapp.retention import api, views
from reviewapp.retention.log import api as log_api
from reviewapp.retention.log.views import access_log

_api = [
    path("retention/", api.Retention.as_view(), name="api-retention"),
    path("retention/preview/", api.preview, name="api-retention-preview"),
    path("legal-holds/", api.LegalHolds.as_view(), name="api-legal-holds"),
    path("legal-holds/<int:pk>/", api.lift_legal_hold, name="api-lift-legal-hold"),
    path("conversations/<int:pk>/deletion/", api.deletion, name="api-deletion"),
    path("access-log/", log_api.lines, name="api-access-log"),
    path("access-log/export/", log_api.export, name="api-export-log"),
    path("access-log/forwarding/", log_api.forwarding, name="api-log-forwarding"),
]

urlpatterns = [
    path("settings/retention/", views.retention, name="retention"),
    path("settings/retention/legal-holds/", views.place_legal_hold, name="place-legal-hold"),
    path(
        "settings/retention/legal-holds/<int:pk>/lift/",
        views.lift_legal_hold,
        name="lift-legal-hold",
    ),
    path("settings/log/", access_log, name="access-log"),
    path("conversations/<int:pk>/delete/", views.delete, name="delete"),
    path("api/v1/", include(_api)),
]
