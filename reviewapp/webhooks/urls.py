from django.urls import path

from reviewapp.webhooks import api, views

urlpatterns = [
    path("settings/webhooks/", views.webhooks, name="webhooks"),
    path("settings/webhooks/<int:pk>/test/", views.send_test, name="test-webhook"),
    path("settings/webhooks/<int:pk>/remove/", views.remove, name="remove-webhook"),
    path("settings/webhooks/deliveries/<int:pk>/again/", views.redeliver, name="redeliver"),
    path("api/v1/webhooks/", api.Webhooks.as_view(), name="api-webhooks"),
    path("api/v1/webhooks/<int:pk>/", api.OneWebhook.as_view(), name="api-webhook"),
    path("api/v1/webhooks/<int:pk>/test/", api.send_test, name="api-test-webhook"),
    path("api/v1/webhooks/<int:pk>/deliveries/", api.Deliveries.as_view(), name="api-deliveries"),
    path("api/v1/webhooks/deliveries/<int:pk>/again/", api.redeliver, name="api-redeliver"),
]
