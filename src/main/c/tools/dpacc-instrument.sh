# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # It shares its variables with dpacc.
# Sourced by dpacc: the options that build an app for strict mode's checker, and for coverage.

# These are the functions of the C library that the checker has its own forms of.
WATCHED_FUNCTIONS=(memcpy memmove memset memcmp bcmp strlen strcpy strncpy strcat strncat strxfrm sprintf snprintf vsprintf vsnprintf)

sanitizers=() checking=() exact=() renames=() counting=()

accepts() {
  "$tools/dpa-clang" "$@" -w -S -x c /dev/null -o /dev/null 2>/dev/null
}

choose_instrumentation() {
  local option
  for option in "${device_options[@]}"; do
    [[ $option != -fsanitize=* ]] || sanitizers+=("$option")
  done
  if [[ $strict == true && -n ${sanitizers[*]} ]]; then
    echo "dpacc: note: strict mode is off for this build, because sanitizers take the place of the checker." >&2
    strict=false
  fi
  [[ $strict == false ]] || choose_checking
  [[ -z $coverage ]] || choose_coverage
}

# The hooks are those of -fsanitize=thread, and the runtime behind them is the emulator's. The exact options keep the
# optimiser from adding a load that the source does not have, and from merging the accesses of different lines.
choose_checking() {
  local name
  if is_clang; then
    checking=(-mllvm -tsan-distinguish-volatile)
    exact=(-mllvm -disable-licm-promotion -mllvm -enable-tail-merge=false -mllvm -simplifycfg-sink-common=false
      -mllvm -simplifycfg-hoist-common=false -mllvm -tsan-instrument-read-before-write)
  else
    checking=(--param=tsan-distinguish-volatile=1 -Wno-tsan)
    exact=(-fno-tree-loop-im -fno-tree-loop-if-convert -fno-tree-cselim -fno-hoist-adjacent-loads -fno-code-hoisting
      -fno-tree-sink -fno-tree-tail-merge -fno-crossjumping -fno-ipa-icf -fno-ipa-sra)
    # gcc would inline a recursive function into itself, and so give one call the frames of several.
    exact+=(--param=max-inline-recursive-depth=0 --param=max-inline-recursive-depth-auto=0)
  fi
  checking+=(-fsanitize=thread -fno-plt -include doca4j_emu_instrumented.h)
  for name in "${WATCHED_FUNCTIONS[@]}"; do
    checking+=("-fno-builtin-$name")
    renames+=("--redefine-sym=$name=doca4j_emu_$name")
  done
}

# compile_instrumented ARGUMENT...: only after a failure is the compiler asked which options it lacks, to save the time.
# A crash report must show each caller. The checker's hooks prevent tail calls by themselves, and clang can then still
# make a loop of tail recursion.
compile_instrumented() {
  local messages status=0 plain=("$tools/dpa-clang" "${counting[@]}" "$@" -fno-optimize-sibling-calls)
  if [[ $strict == false ]]; then
    "${plain[@]}"
    return
  fi
  messages=$("$tools/dpa-clang" "${checking[@]}" "${exact[@]}" "${counting[@]}" "$@" 2>&1) || status=$?
  if ((status == 0)) || accepts "${checking[@]}" "${exact[@]}"; then
    [[ -z $messages ]] || printf '%s\n' "$messages" >&2
    return "$status"
  elif accepts "${checking[@]}"; then
    "$tools/dpa-clang" "${checking[@]}" "${counting[@]}" "$@"
  else
    echo "dpacc: warning: '${CC:-cc}' cannot instrument kernels for strict mode. Use gcc 11, clang 11 or later." >&2
    renames=()
    "${plain[@]}"
  fi
}

# gcov reads only the format of its own release, so the tool is looked for by the compiler's version first.
find_coverage_reader() {
  local version name=gcov candidate
  version=$("$tools/dpa-clang" -dumpversion)
  ! is_clang || name=llvm-cov
  for candidate in "$name-${version%%.*}" "$name"; do
    if command -v "$candidate"; then
      [[ $name == gcov ]] || echo gcov
      return
    fi
  done
  fail "coverage needs $name, which was not found. It comes with gcc, or with llvm for clang."
}

# The objects are built in the coverage directory, since the app writes its counts beside them.
choose_coverage() {
  mkdir -p -- "$coverage" || fail "cannot create the coverage directory $coverage"
  coverage=$(realpath -- "$coverage")
  rm -f -- "$coverage"/{device*.gcno,device*.gcda,lcov.info}
  find_coverage_reader >"$coverage/reader"
  printf '.\n%s\n' "$PWD" >"$coverage/names"
  counting=(--coverage -fprofile-update=atomic)
  echo 'int main(void) { return 0; }' | (cd "$work" && "$tools/dpa-clang" --coverage -x c - -o probe 2>probe.errors) ||
    fail "'${CC:-cc}' cannot link for coverage. For clang, install its runtime (apt install libclang-rt-dev): $(<"$work/probe.errors")"
}

# Prints the text as a C string, whatever it holds.
c_string() {
  printf '"%s"' "$(printf %s "$1" | od -A n -v -t o1 | tr -d '\n' | sed 's/ /\\/g')"
}
