# shellcheck shell=bash
# shellcheck disable=SC2154 # It shares its variables with build-app.
# Sourced by build-app: decides whether an app must be built again. The preprocessor runs each time, since a list of the
# last build's files cannot show that a link has been repointed, or that a new header now hides an old one.

# Prints the user's sources as the compiler sees them for each target. The emulator builds for the first alone.
preprocess() {
  local target command=("$sdk/tools/dpa-clang" "${compiler_options[@]}" -w -g0 -E -dD -D__DATE__ -D__TIME__ -D__TIMESTAMP__)
  run "${command[@]}" "-mcpu=${targets%%,*}" "${staged_sources[@]}" || return
  [[ $backend == native && $targets == *,* ]] || return 0
  for target in $(tr , ' ' <<<"${targets#*,}"); do
    "${command[@]}" "-mcpu=$target" "${staged_sources[@]}" 2>/dev/null || true
  done
}

# Sets input_files to all the files that go into the app, and own_files to those that are the user's C.
find_input_files() {
  local kind path word directories=''
  input_files=() own_files=()
  for word in "${compiler_options[@]}"; do
    [[ ! -d ${word#-I} ]] || directories+=${word#-I}$'\n'
  done
  DIRECTORIES=${directories%$'\n'} awk -f "$toolchain/inputs.awk" preprocessed >included
  while IFS=$'\t' read -r kind path; do
    [[ -f $path ]] || continue
    input_files+=("$path")
    [[ $kind != own || $path == "$own_headers"/* || $path == doca4j_source*_.c ]] || own_files+=("$path")
  done <included
  for path in "$toolchain"/* "$attributes"; do
    [[ ! -f $path ]] || input_files+=("$path")
  done
  # An option may name a file, as -fprofile-use=FILE does, or a directory of libraries.
  for word in "${device_options[@]##*[=,]}" "${device_libraries[@]#-L}"; do
    [[ ! -f $word ]] || input_files+=("$word")
  done
  for word in "${device_libraries[@]#-L}"; do
    for path in "$word"/*.a; do
      [[ ! -f $path ]] || input_files+=("$path")
    done
  done
}

# Compilers and the SDK's libraries are too large to read each time, so they are known by their sizes and dates.
describe_toolchain() {
  local programs
  # shellcheck disable=SC2086 # CC may be a command of several words.
  mapfile -t programs <<<"$(type -P -- "${CC:-cc}" ${CC:-} "$DOCA4J_MAKE_HOSTCC" clang as ld)"
  stat -L -c '%n %s %Y' -- "${programs[@]}" "$home"/tools/dpa* "$libdir"/*.a 2>/dev/null || true
}

# Sets inputs_id from all that decides the result.
identify_inputs() {
  local name
  preprocess >preprocessed
  find_input_files
  {
    printf '%s\n' "$app" "$home" "$doca_version" "$dpacc_version" "$targets" "${device_options[*]}" "${link_targets[@]}" "${CC:-}"
    for name in "${!DOCA4J_MAKE_@}" DOCA4J_{HOST,DEVICE,LINK}_OPTIONS DOCA4J_EMULATOR_{STRICT,COVERAGE}; do
      printf '%s=%s\n' "$name" "${!name}"
    done
    describe_toolchain
    sha256sum -- preprocessed "${input_files[@]}"
  } >description
  inputs_id=$(sha256sum <description)
}

# This differs after a file has been saved, even if it has its old content again.
input_dates() {
  stat -L -c '%i %z' -- "${input_files[@]}"
}

# inputs_are_unchanged ID DATES: whether the tools have read what the ID stands for.
inputs_are_unchanged() (
  # shellcheck disable=SC2034 # The function run reads it.
  messages='messages-of-check'
  identify_inputs 2>/dev/null
  [[ $inputs_id == "$1" && $(input_dates) == "$2" ]]
)

# Prints the manifest's records of what the app was made from. They are the same on every machine, so they have no
# directories, and a file's encoding and line ends do not count.
print_provenance() {
  local files=("${own_files[@]}" ${attributes:+"$attributes"}) digests index odd word path flag=''
  for word in "${device_options[@]:${#standard_options[@]}}"; do
    word=$flag$word flag=
    case $word in
      -[DU]) flag=$word ;;
      -[DU]*) printf 'option\t%s\n' "$word" ;;
    esac
  done
  for path in "${sources[@]}" ${attributes:+"$attributes"}; do
    printf 'named\t%s\n' "${path##*/}"
  done
  mapfile -d '' digests < <(sha256sum -z -- "${files[@]}")
  odd=$'\n'$(grep -l -a -E $'\r|^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)' -- "${files[@]}" || true)$'\n'
  for index in "${!files[@]}"; do
    path=${files[index]}
    [[ $odd != *$'\n'"$path"$'\n'* ]] || digests[index]=$(plain_text "$path" | sha256sum)
    printf 'input\t%s\t%s\n' "${digests[index]:0:16}" "${path##*/}"
  done
}

# The record has the checksum of the inputs, that of the app, and then that of each other output.
is_up_to_date() {
  local record
  [[ -f $library.inputs && -f $library ]] || return 1
  mapfile -t record <"$library.inputs"
  [[ ${record[0]:-} == "$inputs_id" && ${record[1]:-} == "$(sha256sum <"$library")" ]] || return 1
  ((${#record[@]} == 2)) || printf '%s\n' "${record[@]:2}" | sha256sum --check --status 2>/dev/null
}

# The app's checksum is that of this build's own file, since another build may have replaced the installed one already.
record_inputs() {
  {
    echo "$inputs_id"
    sha256sum <app.so
    [[ -z $coverage ]] || sha256sum -- "$coverage"/*.gcno
  } >"$library.$$"
  mv -f -T -- "$library.$$" "$library.inputs"
}
