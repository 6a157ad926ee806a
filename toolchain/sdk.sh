# shellcheck shell=bash
# Sourced: finds an installed DOCA SDK by the rules of the Java loader.

# Prints the directory under the given home that holds libdoca_common, or fails.
sdk_libdir() {
  local dir
  for dir in "$1/lib/$HOSTTYPE-linux-gnu" "$1/lib64" "$1/lib"; do
    set -- "$1" "$dir"/libdoca_common.so*
    if [[ -e $2 ]]; then
      printf '%s\n' "$dir"
      return
    fi
  done
  return 1
}

# Prints the home of the installed SDK, or fails where there is none.
sdk_home() {
  local home
  if [[ -n ${DOCA_HOME:-} ]]; then
    printf '%s\n' "$DOCA_HOME"
  elif home=$(pkg-config --variable=prefix doca-common 2>/dev/null) && [[ -n $home ]]; then
    printf '%s\n' "$home"
  elif sdk_libdir /opt/mellanox/doca >/dev/null; then
    echo /opt/mellanox/doca
  else
    return 1
  fi
}

# Prints the release of the libraries in the given directory, or fails.
sdk_version() {
  local library
  local pattern=$'(^|\n)Version: *([0-9.]+)(\n|$)'
  if [[ -f $1/pkgconfig/doca-common.pc && $(<"$1/pkgconfig/doca-common.pc") =~ $pattern ]]; then
    printf '%s\n' "${BASH_REMATCH[2]}"
    return
  fi
  library=$(realpath "$1"/libdoca_common.so* | grep -m 1 -E '\.so(\.[0-9]+){3}$') && printf '%s\n' "${library##*.so.}"
}
