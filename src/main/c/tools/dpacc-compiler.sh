# shellcheck shell=bash
# shellcheck disable=SC2034 # The caller reads cc.
# Sourced by whatever runs the host's C compiler.

# find_compiler DEFAULT: sets the array cc from CC, which is one program or, as for make, a command like "ccache gcc".
find_compiler() {
  cc=("${CC:-$1}")
  command -v "${cc[0]}" >/dev/null || read -r -a cc <<<"${cc[0]}"
  command -v "${cc[0]:-}" >/dev/null
}

# identify_compiler: sets what is_clang answers, here and in the scripts that this one runs.
identify_compiler() {
  local cc
  find_compiler cc && DOCA4J_EMULATOR_COMPILER=$("${cc[@]}" --version) || DOCA4J_EMULATOR_COMPILER=unknown
  export DOCA4J_EMULATOR_COMPILER
}

is_clang() {
  [[ $DOCA4J_EMULATOR_COMPILER == *"clang version"* ]]
}
