FROM caddy:2.11-alpine AS proxy
# The image's own program asks for the right to low ports, and would not start without it.
RUN cat /usr/bin/caddy > /usr/local/bin/caddy \
    && chmod 755 /usr/local/bin/caddy \
    && install -d -o 10001 -m 700 /proxy
COPY --chmod=644 deploy/Caddyfile /etc/caddy/Caddyfile
USER 10001

FROM node:22-bookworm-slim AS wheel
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3-venv \
    && python3 -m venv /opt/build
COPY . /source
RUN /opt/build/bin/pip wheel --no-deps --wheel-dir /wheel /source

FROM python:3.11-slim-bookworm AS earmark
# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*
RUN --mount=source=requirements.txt,target=/requirements.txt \
    pip install --no-cache-dir --requirement /requirements.txt
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir --no-index /wheel/*.whl

# A new volume takes its owner from the folder that it covers.
RUN useradd --uid 10001 --create-home earmark \
    && install --directory --owner earmark --group earmark --mode 700 /data /models
USER 10001
# It cannot be written, so a backup or an export is refused unless it goes to a mounted folder.
WORKDIR /
ENV EARMARK_HOME=/data \
    EARMARK_HOST=0.0.0.0 \
    PYTHONUNBUFFERED=1 \
    XDG_CACHE_HOME=/models
VOLUME ["/data", "/models"]
EXPOSE 8000
ENTRYPOINT ["earmark"]
CMD ["serve"]
