# scripts/images gathers the two folders, and builds from this file. There is no base image and no shell.

# The gateway alone: no LLVM, no YAML, no kubectl.
FROM scratch AS minke-serve
COPY minke-serve/ /
ENV PATH=/usr/local/bin:/usr/bin
USER 65532:65532
EXPOSE 8080 8443 9901
ENTRYPOINT ["minke-serve"]

FROM minke-serve AS minke
COPY minke/ /
ENTRYPOINT ["minke"]
