# shellcheck shell=bash
# shellcheck disable=SC2154 # It shares its variables with build-app.
# Sourced by build-app: decides whether an app must be built again. The preprocessor runs each time, since a list of the
# last build's files cannot show that a link has been repointed, or that a new header now hides an old one.

# Prints the sources as the compiler sees them for each target. The emulator builds for the first alone.
preprocess() {
  local target command=("$sdk/tools/dpa-clang" "${compiler_options[@]}" -w -g0 -E -dD -D__DATE__ -D__TIME__ -D__TIMESTAMP__)
  run "${command[@]}" "-mcpu=${targets%%,*}" "${staged_sources[@]}" || return
  [[ $backend == native && $targets == *,* ]] || return 0
  for target in $(tr , ' ' <<<"${targets#*,}"); do
    "${command[@]}" "-mcpu=$target" "${staged_sources[@]}" 2>/dev/null || true
  done
}

# Prints the files that go into the app, among other names that are no files.
list_inputs() {
  local word
  sed -n 's/^# [0-9]* "\(.*\)"[ 0-9]*$/\1/p' preprocessed | sort -u
  printf '%s\n' "$tools"/* "$attributes"
  for word in "${device_libraries[@]#-L}"; do
    printf '%s\n' "$word" "$word"/*.a
  done
}

# Prints all that decides the result.
describe_inputs() {
  local path files=()
  printf '%s\n' "$app" "$(realpath -- "$home")" "$doca_version" "$dpacc_version" "$targets" "${device_options[*]}" \
    "${link_targets[@]}" "${CC:-}"
  env -0 | sort -z | grep -z -E '^DOCA4J_(MAKE_|[A-Z]+_OPTIONS|EMULATOR_(STRICT|COVERAGE)=)' | tr '\0' '\n'
  preprocess >preprocessed || return
  while IFS= read -r path; do
    [[ ! -f $path ]] || files+=("$path")
  done < <(list_inputs)
  sha256sum -- preprocessed "${files[@]}"
}

# The record has the checksum of the inputs, and then that of each output.
is_up_to_date() {
  [[ -f $library.inputs && $(head -n 1 "$library.inputs") == "$inputs_id" ]] &&
    tail -n +2 "$library.inputs" | sha256sum --check --status 2>/dev/null
}

record_inputs() {
  sha256sum -- "$library" >>outputs
  { echo "$inputs_id" && cat outputs; } >"$library.$$"
  mv -f -T -- "$library.$$" "$library.inputs"
}
