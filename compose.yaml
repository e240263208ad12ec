# A database, a server and two workers, on examples/support:
#   POSTGRES_PASSWORD=... BELAY_API_KEY=... docker compose up --build
# The model is a script. For a real one, set BELAY_PROFILE=production and put a vendor's key in .env.
name: belay

x-node: &node
  build: .
  restart: unless-stopped
  # drainMs, and then a write's timeout.
  stop_grace_period: 90s
  env_file: [{ path: .env, required: false }]
  environment:
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set a password for the database}
    BELAY_API_KEY: ${BELAY_API_KEY:?Set a key for clients}
    BELAY_PROFILE: ${BELAY_PROFILE:-script}
  # The example's pretend shop is a file there. Belay itself needs no volume.
  volumes: [shop:/app/.belay]
  depends_on:
    database: { condition: service_healthy }
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:7420/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
    interval: 10s

services:
  database:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    environment:
      POSTGRES_USER: belay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set a password for the database}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=belay]
      interval: 2s
      retries: 30

  server:
    <<: *node
    command: [serve, --no-worker, --host=0.0.0.0, "--store=postgres://belay@database/belay"]
    ports: ["127.0.0.1:7420:7420"]

  worker:
    <<: *node
    command: [worker, --host=0.0.0.0, --port=7420, "--store=postgres://belay@database/belay"]
    deploy: { replicas: 2 }

volumes:
  database:
  shop:
