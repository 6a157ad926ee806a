# shellcheck shell=bash
# shellcheck disable=SC2154 # It shares its variables with dpacc.
# Sourced by dpacc: what a device refuses in an app as a whole. dpacc-device-rules has the rules for one source.

DEVICE_STACK_BYTES=8192
DEVICE_STATIC_BYTES=$((128 << 20))
MAX_REFUSALS=64
# The device's C library, and what the host's compilers make of calls to it.
C_LIBRARY='mem(cpy|move|set|cmp|chr)|str(n?len|n?cmp|n?cpy|n?cat|r?chr|c?spn|coll|error|pbrk|str|xfrm)|v?sn?printf'
C_LIBRARY+='|bcmp|stpcpy|l?l?abs|__assert_fail'
RUNTIMES='(doca_dpa_dev|doca4j_emu|__(asan|ubsan|tsan|gcov|aarch64)|llvm_gc(da|ov))_.*|_GLOBAL_OFFSET_TABLE_|__[a-z]+[sdt]i[234]'

# The host's C library would supply much that a DPA lacks.
require_device_functions() {
  local missing
  missing=$(awk -v available="^($C_LIBRARY|$RUNTIMES)\$" '
    $1 ~ /:$/ && $8 != "" { if ($7 == "UND") wanted[++count] = $8; else known[$8] }
    END { for (i = 1; i <= count; i++) if (!(wanted[i] in known) && wanted[i] !~ available) { printf " %s", wanted[i]; known[wanted[i]] } }' \
    "$work/symbols")
  [[ $missing != *__builtin_* ]] || is_clang ||
    fail "'${CC:-cc}' does not know$missing. For the builtins of clang, which the device uses, set CC=clang."
  [[ -z $missing ]] ||
    fail "undefined on the DPA:$missing. Device code has no floating point, no allocator and no I/O; use DOCA_DPA_DEV_LOG_INFO to print."
}

place_of() {
  "${NM:-nm}" --line-numbers "${objects[@]}" |
    awk -F '\t' -v name="$1" '$2 && substr($1, 20) == name && !found++ { print $2 } END { if (!found) print name }'
}

# Which other headers dpacc's stub includes is not known, so a name that no standard one declares gets only a warning.
refuse_library_names() {
  local name kind
  awk 'NR == FNR { kind[$1] = $2; next } $1 in kind { print $1, kind[$1] }' "$runtime/libc-functions" "$work/functions" >"$work/clashes"
  while read -r name kind; do
    [[ $kind == declared ]] || printf 'warning: '
    echo "$(place_of "$name"): the entry point $name is named like a function of the host's C library, and dpacc defines" \
      "each entry point on the host under its own name. Rename it."
  done <"$work/clashes"
}

# readelf prints a large size in hexadecimal, which the shell reads and not every awk does.
refuse_static_data() {
  local total=0 most=0 largest size type name
  while read -r _ _ size type _ _ _ name; do
    [[ $type == OBJECT ]] || continue
    total=$((total + size))
    ((size <= most)) || most=$((size)) largest=$name
  done <"$work/symbols"
  ((total <= DEVICE_STATIC_BYTES)) ||
    echo "$(place_of "$largest"): the app has $total bytes of static data, most of all in $largest, and a device has room for" \
      "$DEVICE_STATIC_BYTES. Allocate large data on the heap."
}

list_refusals() {
  local file
  for file in "$work"/refused*; do
    [[ ! -s $file ]] || cat "$file"
  done
  refuse_library_names
  awk -v limit=$DEVICE_STACK_BYTES -f "$tools/dpacc-stack.awk" "$work/functions" "$work"/checked*.{s,su}
  # Sanitizers enlarge variables.
  [[ -n ${sanitizers[*]} ]] || refuse_static_data
}

report_refusals() {
  local line count=0 severity=warning
  local -A seen=()
  [[ $strict == false ]] || severity=error
  list_refusals >"$work/refusals"
  while IFS= read -r line; do
    [[ -z ${seen[$line]:-} ]] || continue
    seen[$line]=1
    if [[ $line == "note: "* ]]; then
      [[ $strict == false ]] || printf 'dpacc: %s\n' "$line" >&2
    elif [[ $line == "warning: "* ]]; then
      printf 'dpacc: %s\n' "$line" >&2
    elif ((++count <= MAX_REFUSALS)); then
      printf 'dpacc: %s: %s\n' "$severity" "$line" >&2
    fi
  done <"$work/refusals"
  [[ $strict == false ]] || ((count == 0)) || exit 1
}
