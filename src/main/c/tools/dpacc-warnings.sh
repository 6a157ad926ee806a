# shellcheck shell=bash
# shellcheck disable=SC2154 # It shares its variables with dpacc.
# Sourced by dpacc. The device's compiler is clang, so a warning that gcc alone gives must not fail a build.

# gcc's -Wall and -Wextra have these, and clang's lack them or find less with them.
QUIET_WARNINGS=(unknown-pragmas attributes address-of-packed-member packed-not-aligned old-style-declaration type-limits
  empty-body cast-function-type array-parameter stringop-overread dangling-pointer enum-int-mismatch)
# So with these, but they often point at a bug and are worth reading.
HARMLESS_WARNINGS=(implicit-fallthrough maybe-uninitialized array-bounds stringop-overflow stringop-truncation
  format-overflow format-truncation strict-aliasing restrict clobbered aggressive-loop-optimizations)

# compile_with_warnings DPA_CLANG ARGUMENT...
compile_with_warnings() {
  local errors=$work/compiler-messages
  if is_clang; then
    "$@"
  elif "$1" "${QUIET_WARNINGS[@]/#/-Wno-}" "${HARMLESS_WARNINGS[@]/#/-Wno-error=}" "${@:2}" 2>"$errors"; then
    cat "$errors" >&2
  elif ! CC=clang "$@" 2>/dev/null; then
    cat "$errors" >&2
    return 1
  else
    # No list is complete, so clang has the last word where it is installed.
    "$@" -w || fail "clang, which the device uses, accepts this source, and '${CC:-cc}' does not. Set CC=clang."
  fi
}
