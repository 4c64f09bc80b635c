# From the top of the checkout:
#   docker build -f deploy/Dockerfile -t minke:0.1.0 .
#   docker build -f deploy/Dockerfile -t minke-serve:0.1.0 --target minke-serve .

# Debian 12's kubectl is too old for minke. Keep this within one release of your cluster.
ARG KUBECTL_IMAGE=rancher/kubectl:v1.34.3
FROM ${KUBECTL_IMAGE} AS kubectl

FROM debian:12-slim AS build
WORKDIR /src
COPY scripts/setup scripts/env.sh scripts/
RUN scripts/setup build
COPY . .
RUN cmake -S . -B build -G Ninja -DBUILD_TESTING=OFF \
 && cmake --build build --target minke minke-serve \
 && strip build/minke build/minke-serve

# The gateway alone: no LLVM, no YAML, no kubectl.
FROM debian:12-slim AS minke-serve
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      ca-certificates libc-ares2 libfmt9 libnghttp2-14 libre2-9 libssl3 liburing2 libxxhash0 \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /src/build/minke-serve /usr/local/bin/
USER 65532:65532
EXPOSE 8080 8443 9901
ENTRYPOINT ["minke-serve"]

FROM minke-serve AS minke
USER root
RUN apt-get update \
 && apt-get install -y --no-install-recommends libllvm19 libsimdjson14 libyaml-0-2 libyaml-cpp0.7 \
 && rm -rf /var/lib/apt/lists/*
COPY --from=kubectl /bin/kubectl /usr/local/bin/
COPY --from=build /src/build/minke /usr/local/bin/
USER 65532:65532
ENTRYPOINT ["minke"]
