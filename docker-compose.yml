# docker compose up --detach                 the service on :8000, Grafana on :3000
# docker compose --profile gpu up --detach   the same, and a GPU replica on :8001
# deploy/compose/thesaurus.yml adds thesauri.
name: hyans

x-locked-down: &locked-down
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging:
    driver: local # Rotates, which the default driver does not.

x-replica: &replica
  <<: *locked-down
  pull_policy: build # No registry holds these images; never take a stranger's of the same name.
  environment:
    HYANS_REDIS_URL: redis://redis:6379/0
    HYANS_API_KEY: ${HYANS_API_KEY:-}
    HYANS_CORS_ORIGIN: ${HYANS_CORS_ORIGIN:-}
  depends_on: [redis]
  stop_grace_period: 40s # Longer than a request may take.
  networks:
    default:
      aliases: [hyans-replicas] # The name by which Prometheus finds them all.

services:
  hyans:
    <<: *replica
    image: hyans:0.1.0
    build: {context: ., target: cpu}
    ports: ["127.0.0.1:8000:8000"]
    mem_limit: 1g

  hyans-gpu:
    <<: *replica
    profiles: [gpu]
    image: hyans:0.1.0-gpu
    build: {context: ., target: gpu}
    ports: ["127.0.0.1:8001:8000"]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  redis:
    <<: *locked-down
    image: redis:8.2-alpine
    user: redis
    # A cache: nothing is saved, and the results used least recently make room.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    mem_limit: 384m
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 15s

  prometheus:
    <<: *locked-down
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *locked-down
    image: grafana/grafana:12.3.1
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [prometheus]
    environment:
      # No account exists, so no password does either. Visitors may look but not edit.
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/hyans.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    volumes:
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

volumes:
  prometheus:
  grafana:
