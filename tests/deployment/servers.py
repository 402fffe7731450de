"""A throwaway certificate authority, and an S3 server that uses it."""

import json
import secrets
import subprocess
from contextlib import contextmanager

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.compose import Service, own_environment
from tests.live_site import wait_until
from tests.ports import free_ports

BUCKET = "recordings"


def make_certificates(folder):
    """`site.pem` is for 127.0.0.1 and signed by `authority.pem`; `stranger.pem` signed nothing."""

    def make(name, *options):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"]
        files = ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
        command = ["openssl", "req", "-x509", *key, *files, "-subj", f"/CN={name}", *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    folder.mkdir(exist_ok=True)
    for name in ("authority", "stranger"):
        make(name, "-addext", "keyUsage=keyCertSign")
    extensions = ["subjectAltName=IP:127.0.0.1", "basicConstraints=CA:FALSE"]
    signer = ["-CA", "authority.pem", "-CAkey", "authority.key"]
    make("site", *signer, *(part for each in extensions for part in ("-addext", each)))


class Seaweed:
    def __init__(self):
        self._ports = free_ports(8)
        self.url = f"https://127.0.0.1:{self._ports[0]}"
        self.credentials = {
            "AWS_ACCESS_KEY_ID": secrets.token_hex(10),
            "AWS_SECRET_ACCESS_KEY": secrets.token_hex(20),
        }

    @contextmanager
    def running(self, folder, certificates):
        folder.mkdir()
        key, secret = self.credentials.values()
        identity = {"name": "earmark", "actions": ["Admin", "Read", "Write", "List"]}
        identity["credentials"] = [{"accessKey": key, "secretKey": secret}]
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        self.server = server = Service(
            self._command(folder, certificates), own_environment(), [], [], folder / "log"
        )
        server.start()
        self.client = boto3.client(
            "s3",
            region_name="us-east-1",
            endpoint_url=self.url,
            aws_access_key_id=key,
            aws_secret_access_key=secret,
            verify=str(certificates / "authority.pem"),
            config=Config(proxies={}, retries={"total_max_attempts": 1}),
        )
        try:
            yield self
        finally:
            server.stop()

    def wait_for_bucket(self):
        create, find = self.client.create_bucket, self.client.head_bucket
        wait_until(lambda: _works(find, Bucket=BUCKET) or _works(create, Bucket=BUCKET), 300)
        wait_until(lambda: _works(self.client.put_object, Bucket=BUCKET, Key="a", Body=b"a"), 300)

    def keys(self, prefix):
        listed = self.client.list_objects_v2(Bucket=BUCKET, Prefix=prefix)
        return [entry["Key"] for entry in listed.get("Contents", ())]

    def _command(self, folder, certificates):
        parts = ("s3", "master", "volume", "filer")
        names = [f"{part}.{port}" for part in parts for port in ("port", "port.grpc")]
        options = dict(zip(names, self._ports, strict=True)) | {
            "dir": folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 16,
            "volume.minFreeSpace": "1MiB",
            "filer.localSocket": folder / "filer.sock",
            "s3": "true",
            "s3.config": folder / "s3.json",
            "s3.cert.file": certificates / "site.pem",
            "s3.key.file": certificates / "site.key",
            "s3.localSocket": folder / "s3.sock",
            "s3.port.iceberg": 0,
        }
        return ["weed", "server", *(f"-{name}={value}" for name, value in options.items())]


def _works(request, **arguments):
    try:
        return request(**arguments)
    except (BotoCoreError, ClientError):
        return None
