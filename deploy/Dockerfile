# From the top of the source:  docker build -f deploy/Dockerfile -t ssh2048 .
ARG BASE=docker.io/library/debian:bookworm-slim

# `deploy/build-image` puts the package's files in the place of this stage.
FROM docker.io/library/rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --profile dist --path . --root /usr

FROM ${BASE}
# The certificates are for NATS over TLS and for sslrootcert=system, and ssh-keygen replaces a lost key.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates openssh-client \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /usr/bin/ssh2048 /usr/local/bin/
RUN useradd --system --uid 2048 ssh2048 && install -d -o ssh2048 -m 700 /data
USER ssh2048
# The host key, the database and an optional config.toml live here.
WORKDIR /data
VOLUME /data
EXPOSE 2048
ENTRYPOINT ["ssh2048"]
