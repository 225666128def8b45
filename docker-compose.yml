# CoreAtlas on one machine, with PostgreSQL and Redis. See docs/install.md.
#
#   deploy/make-env
#   docker compose up --build --detach --wait
#   docker compose exec web coreatlas login-link
name: coreatlas

x-service: &service
  restart: unless-stopped
  read_only: true
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local} # Unlike the default, it rotates.

x-settings: &settings
  COREATLAS_DATABASE_URL: postgresql://coreatlas@postgres:5432/coreatlas
  PGPASSWORD: &postgres-password ${POSTGRES_PASSWORD:?run deploy/make-env, which writes random secrets to .env}
  COREATLAS_REDIS_URL: redis://:${REDIS_PASSWORD:?run deploy/make-env, which writes random secrets to .env}@redis:6379/0
  COREATLAS_SECRET_KEY: ${COREATLAS_SECRET_KEY:?run deploy/make-env, which writes random secrets to .env}
  COREATLAS_PUBLIC_URL: ${COREATLAS_PUBLIC_URL:-http://localhost:${WEB_PORT:-8000}}
  COREATLAS_DATA_DIR: /data
  COREATLAS_PULSE_FILE: /tmp/pulse

x-has-a-pulse: &has-a-pulse
  test: [CMD-SHELL, 'find "$$COREATLAS_PULSE_FILE" -mmin -1 | grep -q .']
  interval: 10s
  start_period: 1m

x-agent-token: &agent-token ${COREATLAS_AGENT_TOKEN:?run deploy/make-env, which writes random secrets to .env}

x-dashboard: &dashboard
  <<: *service
  build: {context: ., target: dashboard}
  cap_drop: [ALL]
  stop_grace_period: 30s # A stop may wait 25 s for a store that hangs.
  tmpfs: [/tmp, "/data:uid=10001"]
  env_file: [{path: settings.env, required: false}] # Any other COREATLAS_* settings.
  environment: *settings
  depends_on:
    web: {condition: service_healthy} # It has migrated the store by then.

x-agent: &agent
  <<: *service
  build: {context: ., target: agent}
  cap_drop: [ALL]
  environment:
    COREATLAS_TOKEN: *agent-token
  depends_on:
    web: {condition: service_healthy}

services:
  web:
    <<: *dashboard
    command: [coreatlas, serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *settings
      COREATLAS_AGENT_TOKEN: *agent-token
    ports: ["${WEB_ADDRESS:-127.0.0.1}:${WEB_PORT:-8000}:8000"]
    networks: [default, store]
    tmpfs: [/tmp]
    volumes: ["web:/data"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - | # By the public name, which COREATLAS_ALLOWED_HOSTS must admit anyway.
          import httpx, os
          host = httpx.URL(os.environ["COREATLAS_PUBLIC_URL"]).netloc
          httpx.get("http://127.0.0.1:8000/readyz", headers={"Host": host}, trust_env=False).raise_for_status()
      interval: 10s
      timeout: 10s
      start_period: 5m

  worker:
    <<: *dashboard
    command: [celery, -q, -A, dashboard, worker]
    networks: [default, store]
    volumes: ["./alerts:/alerts:ro"]
    healthcheck:
      test: [CMD-SHELL, 'celery -A dashboard inspect ping --timeout 10 --destination "celery@$$(uname -n)"']
      interval: 1m
      timeout: 30s
      start_period: 1m

  beat:
    <<: *dashboard
    command: [celery, -q, -A, dashboard, beat]
    networks: [store]
    healthcheck: *has-a-pulse

  watcher:
    <<: *dashboard
    profiles: [cluster]
    command: [coreatlas, watch-cluster, --kubeconfig, /cluster/kubeconfig]
    networks: [default, store]
    volumes:
      - {type: bind, source: ./cluster, target: /cluster, read_only: true, bind: {create_host_path: false}}
    healthcheck: *has-a-pulse

  agent:
    <<: *agent
    command: [coreatlas, agent, --server, "http://web:8000", --root, /host]
    user: "0:0" # Only root can read the kubelet's checkpoint.
    pid: host
    uts: host # The node is called by the host's name.
    environment:
      COREATLAS_TOKEN: *agent-token
      COREATLAS_PULSE_FILE: /tmp/pulse
    tmpfs: [/tmp]
    healthcheck: *has-a-pulse
    volumes:
      - /sys/devices:/host/sys/devices:ro
      - /sys/fs/cgroup:/host/sys/fs/cgroup:ro
      - /proc:/host/proc:ro
      - /var/lib/kubelet:/host/var/lib/kubelet:ro
      - /var/log/pods:/host/var/log/pods:ro
      - /var/log/containers:/host/var/log/containers:ro
      - /run/systemd/transient:/host/run/systemd/transient:ro

  postgres:
    <<: *service
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: coreatlas
      POSTGRES_DB: coreatlas
      POSTGRES_PASSWORD: *postgres-password
    networks: [store]
    volumes: ["postgres:/var/lib/postgresql/data"]
    tmpfs: [/tmp, /var/run/postgresql]
    shm_size: 256m
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens on its socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, coreatlas]
      interval: 5s
      start_period: 1m

  redis:
    <<: *service
    image: redis:7-bookworm
    # It holds only messages in passing, so nothing is saved.
    command: [redis-server, --save, "", --appendonly, "no", --requirepass, "${REDIS_PASSWORD:-}"]
    user: redis
    cap_drop: [ALL]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:-}
    networks: [store]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

  demo-fleet:
    <<: *agent
    profiles: [demo]
    command:
      [coreatlas, simulate, --server, "http://web:8000", --nodes, "50", --api-port, "6443", --kubeconfig-out, /data/kubeconfig]
    networks: [default, store]
    volumes: ["demo:/data"]
    healthcheck:
      test: [CMD, test, -s, /data/kubeconfig]
      interval: 5s

  demo-watcher:
    <<: *dashboard
    profiles: [demo]
    command: [coreatlas, watch-cluster, --kubeconfig, /cluster/kubeconfig, --cmk-namespace, cmk-namespace]
    network_mode: service:demo-fleet # The simulated API listens on loopback only.
    volumes: ["demo:/cluster:ro"]
    depends_on:
      demo-fleet: {condition: service_healthy, restart: true}

networks:
  store: {internal: true}

volumes:
  postgres:
  web:
  demo:
