name: release
on:
  push:
    tags: ["v*"]
permissions: {}
jobs:
  build:
    runs-on: ubuntu-24.04
    permissions: {contents: read}
    # buildah and the tests make mounts and namespaces.
    container: {image: "debian:12", options: --privileged}
    defaults:
      run: {shell: bash}
    env:
      STORAGE_DRIVER: vfs
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - name: Check the tag against the version
        run: source scripts/env.sh && test "$GITHUB_REF_NAME" = "v$(version_in .)"
      - run: scripts/test tests/test_release.py tests/test_hardening.py
      - run: scripts/release
      - name: Build the images, and add them to the release
        run: |
          scripts/images
          cd build/release
          version=${GITHUB_REF_NAME#v}
          for image in minke minke-serve; do
            file=$image-image-$version-linux-$(uname -m).tar
            buildah push "$image:$version" "docker-archive:$file:$image:$version"
            gzip "$file"
            sha256sum "$file.gz" >>SHA256SUMS
          done
      - uses: actions/upload-artifact@v4
        with: {name: release, path: build/release, if-no-files-found: error}

  # Only this job may write, and it runs none of the project's code.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions: {contents: write}
    steps:
      - uses: actions/download-artifact@v4
        with: {name: release}
      - run: sha256sum --check SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag \
            --notes "See the [changelog]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME/CHANGELOG.md)." ./*
