"""Settings for the servers that a site's processes share: the broker and file storage."""

from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured


def verified_broker(url: str) -> str:
    """Left to itself, Celery takes any certificate for `rediss://`."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    return parts._replace(query=urlencode(options | dict(parse_qsl(parts.query)))).geturl()


def file_storage(url: str) -> dict[str, Any]:
    """The address names its server, so that nothing can go to Amazon's by default."""
    if not url:
        return {"BACKEND": "reviewapp.common.disk.DiskStorage"}
    parts = urlsplit(url)
    bucket, _, folder = parts.path.strip("/").partition("/")
    if parts.scheme not in ("http", "https") or not (parts.hostname and bucket) or parts.username:
        raise ImproperlyConfigured("EARMARK_S3_URL must be such as https://s3.example.org/bucket")
    server = f"{parts.scheme}://{parts.netloc}"
    return {
        "BACKEND": "reviewapp.common.bucket.BucketStorage",
        "OPTIONS": {"endpoint_url": server, "bucket_name": bucket, "location": folder},
    }
