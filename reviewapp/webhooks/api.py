from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.common.api import validated
from reviewapp.webhooks import actions, deliveries
from reviewapp.webhooks.access import find_delivery, find_webhook
from reviewapp.webhooks.models import Delivery, Webhook
from reviewapp.webhooks.serializers import (
    DeliverySerializer,
    NewWebhookSerializer,
    WebhookSerializer,
)


class Webhooks(ListAPIView[Webhook]):
    """For admins: the team's webhooks, without their secrets."""

    serializer_class = WebhookSerializer

    def get_queryset(self) -> QuerySet[Webhook]:
        return actions.webhooks_of(signed_in_admin(self.request).team_id)

    @extend_schema(responses={201: NewWebhookSerializer})
    def post(self, request: Request) -> Response:
        """For admins: add an address. Only this answer holds its secret."""
        team_id = signed_in_admin(request).team_id
        webhook = actions.add_webhook(team_id, **validated(WebhookSerializer, request.data))
        log_access(request, Action.CONFIGURE, detail=f"added webhook {webhook.pk}")
        return Response(NewWebhookSerializer(webhook).data, status=201)


class OneWebhook(APIView):
    @extend_schema(responses=WebhookSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """For admins: a webhook, without its secret."""
        return Response(WebhookSerializer(find_webhook(request, pk)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """For admins: remove it. Messages that still wait are dropped."""
        find_webhook(request, pk).delete()
        log_access(request, Action.CONFIGURE, detail=f"removed webhook {pk}")
        return Response(status=204)


class Deliveries(ListAPIView[Delivery]):
    """For admins: a webhook's deliveries of the last 30 days, newest first."""

    serializer_class = DeliverySerializer
    queryset = Delivery.objects.select_related("job")

    def get_queryset(self) -> QuerySet[Delivery]:
        return super().get_queryset().filter(webhook=find_webhook(self.request, self.kwargs["pk"]))


@extend_schema(request=None, responses={202: DeliverySerializer})
@api_view(["POST"])
def send_test(request: Request, pk: int) -> Response:
    """For admins: queue a `webhook.test` message, which is tried once."""
    delivery = actions.send_test(find_webhook(request, pk))
    return Response(DeliverySerializer(delivery).data, status=202)


@extend_schema(request=None, responses={202: DeliverySerializer})
@api_view(["POST"])
def redeliver(request: Request, pk: int) -> Response:
    """For admins: send a message again now, under the same `webhook-id`."""
    deliveries.redeliver(find_delivery(request, pk))
    return Response(DeliverySerializer(find_delivery(request, pk)).data, status=202)
