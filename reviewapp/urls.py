from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from reviewapp.common import views

handler400 = views.bad_request
handler404 = views.not_found
handler500 = views.server_error

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("", include("reviewapp.accounts.urls")),
    path("api/docs/", views.api_docs, name="docs-of-api"),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("", include("reviewapp.registry.urls")),
    path("", include("reviewapp.conversations.urls")),
    path("", include("reviewapp.review.urls")),
    path("", include("reviewapp.audits.urls")),
    path("", include("reviewapp.learning.urls")),
    path("", include("reviewapp.dashboards.urls")),
    path("", include("reviewapp.webhooks.urls")),
    path("", include("reviewapp.retention.urls")),
    path("", include("reviewapp.operations.urls")),
]
