from django.urls import path

from reviewapp.operations import api, views

urlpatterns = [
    path("readyz", views.readyz, name="readyz"),
    path("settings/jobs/", views.job_list, name="jobs"),
    path("settings/jobs/retry-all/", views.retry_all, name="retry-jobs"),
    path("settings/jobs/<int:pk>/retry/", views.retry, name="retry-job"),
    path("api/v1/jobs/", api.Jobs.as_view(), name="api-jobs"),
    path("api/v1/jobs/queues/", api.queues, name="api-job-queues"),
    path("api/v1/jobs/retry-all/", api.retry_all, name="api-retry-jobs"),
    path("api/v1/jobs/<int:pk>/retry/", api.retry, name="api-retry-job"),
    path("api/v1/metrics/", api.Metrics.as_view(), name="api-metrics"),
]
