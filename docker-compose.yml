# Earmark for a team. docs/deployment.md has the steps.
name: earmark

x-confined: &confined
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local }

x-earmark: &earmark
  <<: *confined
  build: { context: ., target: earmark }
  user: "10001"
  env_file: .env
  environment: &environment
    EARMARK_URL: &url https://${EARMARK_DOMAIN:?put the site's host name in .env}${EARMARK_HTTPS_PORT:+:$EARMARK_HTTPS_PORT}
    DATABASE_URL: ${DATABASE_URL:-postgres://earmark@postgres:5432/earmark}
    # Outside the URL, a password needs no escaping.
    PGPASSWORD: &database-password ${POSTGRES_PASSWORD:?choose a database password and put it in .env}
    CELERY_BROKER_URL: ${CELERY_BROKER_URL:-redis://:${REDIS_PASSWORD}@redis:6379/0}
    EARMARK_HOME: /data
  volumes:
    - data:/data
    - models:/models
    - &certificates ./certificates:/certificates:ro

x-long-running: &long-running
  <<: *earmark
  restart: unless-stopped
  depends_on: &migrated
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    <<: &pace { interval: 15s, timeout: 5s, start_period: 60s }
    test: find /tmp/health -newermt '30 seconds ago' | grep --quiet .

x-with-models: &with-models
  <<: *long-running
  depends_on:
    <<: *migrated
    models: { condition: service_completed_successfully }

# A low priority counts only inside its own container.
x-yielding: &yielding
  <<: *with-models
  cpu_shares: 110

x-with-gpu: &with-gpu
  <<: *yielding
  profiles: [gpu]
  deploy:
    resources:
      reservations:
        devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

services:
  migrate:
    <<: *earmark
    command: [migrate]
    depends_on:
      postgres: { condition: service_healthy }

  models:
    <<: *earmark
    command: [prepare]

  proxy:
    <<: *confined
    build: { context: ., target: proxy }
    user: "10001"
    restart: unless-stopped
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    environment:
      EARMARK_DOMAIN: ${EARMARK_DOMAIN}
      EARMARK_URL: *url
      EARMARK_TLS: ${EARMARK_TLS:-internal}
      LISTEN_ON: 0.0.0.0
      HTTP_PORT: 8080
      HTTPS_PORT: 8443
      UPSTREAM: web:8000
      XDG_CONFIG_HOME: /proxy
      XDG_DATA_HOME: /proxy
    ports:
      - ${EARMARK_HTTP_PORT:-80}:8080
      - ${EARMARK_HTTPS_PORT:-443}:8443
    volumes:
      - proxy:/proxy
      - *certificates
    networks: [front]
    depends_on:
      web: { condition: service_healthy }
    healthcheck:
      <<: *pace
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8080/healthz"]

  web:
    <<: *long-running
    command: [web, --processes, "${EARMARK_WEB_PROCESSES:-2}"]
    environment:
      <<: *environment
      EARMARK_HOST: 0.0.0.0
      EARMARK_PORT: 8000
      # Its port is not published, and the proxy's address changes.
      EARMARK_TRUSTED_PROXY: "*"
    networks: [default, front]
    healthcheck:
      <<: *pace
      test:
        - CMD
        - env
        - no_proxy=127.0.0.1
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/healthz")

  scheduler:
    <<: *long-running
    command: [scheduler, --health-file, /tmp/health]

  playback-worker:
    <<: *long-running
    command: [worker, --queue, playback, --health-file, /tmp/health]

  webhook-worker:
    <<: *long-running
    command: [worker, --queue, webhooks, --health-file, /tmp/health]

  recheck-worker:
    <<: *with-models
    cpu_shares: 335
    command: [worker, --queue, rechecks, --health-file, /tmp/health]

  worker:
    <<: *yielding
    command: &checking [worker, --queue, checks, --health-file, /tmp/health]

  training-worker:
    <<: *yielding
    command: &training [worker, --queue, training, --health-file, /tmp/health]

  gpu-worker:
    <<: *with-gpu
    command: *checking

  gpu-training-worker:
    <<: *with-gpu
    command: *training

  postgres:
    <<: *confined
    image: postgres:17
    user: postgres
    restart: unless-stopped
    # By default, its log would quote the statement and the row behind an error.
    command:
      - postgres
      - --listen_addresses=0.0.0.0
      - --port=5432
      # Each thread of each process has one, so the default of 100 allows little scaling.
      - --max_connections=300
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    shm_size: 256m
    environment:
      POSTGRES_USER: earmark
      POSTGRES_PASSWORD: *database-password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      <<: *pace
      # Over TCP, since the server that sets up a new volume answers on the socket and then stops.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, earmark]

  redis:
    <<: *confined
    image: redis:7.2
    user: redis
    restart: unless-stopped
    # Jobs live in the database, so the broker keeps nothing on disk.
    command:
      - redis-server
      - --bind
      - 0.0.0.0
      - --port
      - "6379"
      - --save
      - ""
      - --requirepass
      - &broker-password ${REDIS_PASSWORD:?choose a Redis password and put it in .env}
    environment:
      REDISCLI_AUTH: *broker-password
    healthcheck:
      <<: *pace
      test: [CMD, redis-cli, -e, -p, "6379", ping]

networks:
  front:

volumes:
  data:
  database:
  models:
  proxy:
