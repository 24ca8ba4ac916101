# docker compose up                    Neo4j, and one server that trains by itself
# docker compose --profile scale up    Neo4j, Redis, two API replicas and two workers
# docker compose --profile gpu up      Neo4j, Redis, one API replica and a worker with a GPU
# Each needs NEO4J_PASSWORD and KGFUSE_TOKENS, and the two profiles also REDIS_PASSWORD: see docs/operations.md.

x-service: &service
  restart: unless-stopped
  # kgfuse needs up to 20 s to stop.
  stop_grace_period: 30s

x-environment:
  - &database
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password from openssl rand -hex 16}
  - &tokens
    KGFUSE_TOKENS: ${KGFUSE_TOKENS:?Set KGFUSE_TOKENS to name:admin:token, with a token from openssl rand -hex 32}
  - &queue
    REDIS_URL: redis://:${REDIS_PASSWORD:-}@redis:6379
  # With no value here, it is passed on only if it is set.
  - &budget
    KGFUSE_RUN_MEMORY_MB:
  - &labels
    KGFUSE_SOURCE_NEO4J_LABELS:

x-replica: &replica
  <<: *service
  build: .
  init: true
  # No --demo, which each replica would load.
  command: [serve, --host, 0.0.0.0]
  environment:
    <<: [*database, *queue, *tokens, *budget, *labels]
  depends_on:
    neo4j: { condition: service_healthy }
    redis: { condition: service_healthy }

x-worker: &worker
  <<: *replica
  command: [worker]
  # Workers may together exhaust the machine. The kernel should then kill a run, which goes on from its checkpoint, and not Neo4j.
  oom_score_adj: 800
  environment:
    <<: [*database, *queue, *budget]

services:
  neo4j:
    <<: *service
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD}
      NEO4J_server_http_enabled: 'false'
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_dbms_usage__report_enabled: 'false'
      NEO4J_client_allow__telemetry: 'false'
    ports: ['127.0.0.1:17687:7687']
    volumes: ['neo4j-data:/data']
    healthcheck:
      test: ['CMD-SHELL', 'NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell "RETURN 1"']
      interval: 5s
      retries: 30

  kgfuse:
    <<: *service
    # It shares its database with nothing, so it must not start with a profile. The empty name is active when no other is.
    profiles: ['', single]
    build: .
    init: true
    environment:
      <<: [*database, *tokens, *budget, *labels]
    # Tokens travel in the clear, so other machines should come through a proxy that adds TLS.
    ports: ['127.0.0.1:4000:4000']
    depends_on:
      neo4j: { condition: service_healthy }

  redis:
    <<: *service
    profiles: [scale, gpu]
    image: redis:7-alpine
    # All that matters is in Neo4j, so nothing is saved.
    # The shell requires the password, since Compose would require it even where no Redis runs.
    # The image's entrypoint is called again because it drops root only for redis-server.
    command:
      - sh
      - -c
      - >-
        exec docker-entrypoint.sh redis-server --save '' --maxmemory-policy noeviction
        --requirepass "$${REDISCLI_AUTH:?Set REDIS_PASSWORD to a password from openssl rand -hex 16}"
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:-}
    healthcheck:
      test: ['CMD-SHELL', 'redis-cli ping | grep -q PONG']
      interval: 5s

  # Two services, as the replicas of one could not each have a fixed port.
  api-1:
    <<: *replica
    profiles: [scale, gpu]
    ports: ['127.0.0.1:4000:4000']

  api-2:
    <<: *replica
    profiles: [scale]
    ports: ['127.0.0.1:4002:4000']

  worker:
    <<: *worker
    profiles: [scale]
    deploy:
      replicas: 2

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build: { context: ., dockerfile: Dockerfile.cuda }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

volumes:
  neo4j-data:
