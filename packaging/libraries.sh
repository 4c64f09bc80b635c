# shellcheck shell=bash
# What the archive and the images share: building the programs, and finding their libraries and notices.

# build_installed FOLDER: a folder that exists keeps its settings, and so its objects.
build_installed() {
  [[ -f $1/CMakeCache.txt ]] || cmake --preset default -B "$1" --log-level=WARNING
  cmake --build "$1" --parallel "$(nproc)" --target installed
}

# libraries_of FILE...: the path of each library that they load, and of the loader.
libraries_of() {
  local listing
  listing=$(ldd "$@")
  if grep 'not found' <<<"$listing" >&2; then return 1; fi
  sed -n 's/^\t\(.* => \)\?\(\/.*\) (0x.*/\2/p' <<<"$listing" | sort -u
}

# packages_of FILE...: it fails for a file that no Debian package owns, whose notice would be missing.
packages_of() {
  # /lib is a link to /usr/lib, and dpkg knows each file by only one of the two names.
  local files=("${@#/usr}")
  dpkg-query --search "${files[@]/#/*}" | sed '/^diversion /d; s/:.*//' | sort -u
}

# write_notices FOLDER PACKAGE...: with those of the libraries that are compiled into the programs.
write_notices() {
  local folder=$1 packages package licence
  mapfile -t packages <packaging/compiled-in.txt
  packages+=("${@:2}")
  for package in "${packages[@]}"; do
    install -D -m 644 "/usr/share/doc/$package/copyright" "$folder/$package.txt"
  done
  # Debian's notices refer to these for the full texts.
  for licence in /usr/share/common-licenses/*; do
    if grep -qF "$licence" "$folder"/*.txt; then install -D -m 644 -t "$folder/common-licenses" "$licence"; fi
  done
  {
    echo "These libraries are Debian's builds. To get a library's source: apt-get source SOURCE=VERSION"
    printf '\nNOTICE\tSOURCE\tVERSION\n'
    dpkg-query --show --showformat '${Package}.txt\t${source:Package}\t${source:Version}\n' "${packages[@]}"
  } >"$folder/README"
}
