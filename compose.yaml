# A team's server, to stand behind an HTTPS proxy. docs/deployment.md says what to put in .env.
name: goi

x-goi: &goi
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    GOI_PUBLIC_URL: ${GOI_PUBLIC_URL:?set it in .env}
    GOI_SECRET_KEY: ${GOI_SECRET_KEY:?set it in .env}
    DATABASE_URL: postgres://goi:${POSTGRES_PASSWORD:?set it in .env}@postgres/goi
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis/0

services:
  web:
    <<: *goi
    command: [serve, --host, 0.0.0.0, --web-processes, "2", --no-worker]
    # Only a proxy on this machine can reach it.
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["backups:/backups"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 10s
      timeout: 5s
      start_period: 2m

  worker:
    <<: *goi
    command: [worker]
    # The web service migrates the database.
    depends_on:
      web: {condition: service_healthy}

  postgres:
    image: postgres:17
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: goi
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, goi]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7
    user: redis
    restart: unless-stopped
    # Its messages only wake workers, so it stores nothing.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]

volumes:
  backups:
  postgres:
