# shellcheck shell=bash
# shellcheck disable=SC2154 # It shares its variables with its callers.
# Sourced by dpacc and dpacc-device-rules. The device's compiler is clang, so a warning that gcc alone gives must not fail a build.

# gcc's -Wall and -Wextra have these, and clang's lack them or find less with them.
QUIET_WARNINGS=(unknown-pragmas attributes address-of-packed-member packed-not-aligned old-style-declaration type-limits
  empty-body cast-function-type array-parameter stringop-overread dangling-pointer enum-int-mismatch)
# So with these, but they often point at a bug and are worth reading.
HARMLESS_WARNINGS=(implicit-fallthrough maybe-uninitialized array-bounds stringop-overflow stringop-truncation
  format-overflow format-truncation strict-aliasing restrict clobbered aggressive-loop-optimizations)

# Sets run_options, for the object that the emulator runs. dpacc-device-rules judges the warnings, so this compilation
# gives only those that gcc alone has. Instrumentation makes gcc's guesses about uninitialised variables unreliable.
choose_run_options() {
  local option
  run_options=()
  for option in "${device_options[@]}"; do
    [[ $option == -W* && $option != -W[alp],* ]] || run_options+=("$option")
  done
  if is_clang || [[ " ${device_options[*]} " != *" -Wall "* ]]; then
    run_options+=(-w)
  else
    run_options+=("${QUIET_WARNINGS[@]/#/-Wno-}" -Wformat "${HARMLESS_WARNINGS[@]/#/-W}" -Wno-deprecated-declarations)
    [[ $strict == false ]] || run_options+=(-Wno-maybe-uninitialized)
    for option in "${device_options[@]}"; do
      [[ $option != -Wno-* || " ${HARMLESS_WARNINGS[*]} " != *" ${option#-Wno-} "* ]] || run_options+=("$option")
    done
  fi
}

# compile_with_warnings DPA_CLANG ARGUMENT...
compile_with_warnings() {
  local errors=$result.messages
  if is_clang; then
    "$@"
  elif "$1" "${QUIET_WARNINGS[@]/#/-Wno-}" "${HARMLESS_WARNINGS[@]/#/-Wno-error=}" "${@:2}" 2>"$errors"; then
    cat "$errors" >&2
  elif ! CC=clang "$@" 2>/dev/null; then
    cat "$errors" >&2
    return 1
  else
    # No list is complete, so clang has the last word where it is installed.
    "$@" -w
  fi
}
