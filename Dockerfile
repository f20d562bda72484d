# docker build -t askback . && docker run -p 8787:8787 -v askback:/data askback
FROM node:22-bookworm-slim AS node

FROM rust:1.96-bookworm AS build
COPY --from=node /usr/local/bin /usr/local/bin
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
WORKDIR /source
COPY . .
RUN npm run release -- pages server

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 askback \
    && install --directory --owner askback --mode 700 /data
COPY --from=build /source/release/askback /usr/local/bin/askback
COPY LICENSE NOTICE /usr/share/doc/askback/
USER askback
VOLUME /data
EXPOSE 8787
# Flags after the image's name are added to these.
ENTRYPOINT ["askback", "start", "/data", "--listen", "0.0.0.0:8787"]
