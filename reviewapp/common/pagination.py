"""How the API cuts a long list into pages."""

from typing import Any

from rest_framework import serializers
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request

from reviewapp.common.api import validated

MAX_PAGE_SIZE = 200


class PageQuery(serializers.Serializer[Any]):
    page = serializers.IntegerField(default=1, min_value=1)
    page_size = serializers.IntegerField(default=50, min_value=1, max_value=MAX_PAGE_SIZE)


class Pages(PageNumberPagination):
    page_size_query_param = "page_size"

    def get_page_size(self, request: Request) -> int:
        return int(validated(PageQuery, request.query_params)["page_size"])

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        page, page_size = super().get_schema_operation_parameters(view)
        page["schema"] |= {"minimum": 1}
        page_size["schema"] |= {"minimum": 1, "maximum": MAX_PAGE_SIZE}
        return [page, page_size]
