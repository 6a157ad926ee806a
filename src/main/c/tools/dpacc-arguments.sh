# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # It shares its variables with dpacc.
# Sourced by dpacc: its command line. An option has one dash or two, and its value follows a "=" or is the next argument.

sources=() host_options=() device_options=()
output='' targets='' host_cc='' app=__dpa_a_out empty_cqe='' keep=''
strict=${DOCA4J_EMULATOR_STRICT:-true} coverage=${DOCA4J_EMULATOR_COVERAGE:-}

# split_list LIST: dpacc separates the items of a list by commas or spaces. Sets `items`.
split_list() {
  read -r -d '' -a items <<<"${1//[,$'\r']/ }" || true
}

read_option() {
  local value=$2 items file
  split_list "$value"
  case $1 in
    o | output-file) output=$value ;;
    mcpu) targets=$value ;;
    hostcc) host_cc=$value ;;
    app-name) app=$value ;;
    hostcc-options) host_options+=("${items[@]}") ;;
    devicecc-options) device_options+=("${items[@]}") ;;
    I | D) device_options+=("-$1$value") ;;
    common-include-path)
      [[ ! -d $value ]] || items=("$value")
      device_options+=("${items[@]/#/-I}")
      ;;
    keep-dir) keep=$value ;;
    optf | options-file)
      for file in "${items[@]}"; do read_options_file "$file"; done
      ;;
    dpa-proc-attr)
      [[ -x $tools/dpa-app-attributes2blob ]] || fail "this release has no --dpa-proc-attr"
      [[ -s $value ]] || fail "cannot read the attribute blob $value"
      empty_cqe=$(od -A n -t u1 -N 1 -- "$value")
      ;;
  esac
}

# xargs undoes the quotes, and runs nothing of the file's.
read_options_file() {
  local words
  [[ -f $1 && -r $1 ]] || fail "cannot read the options file $1"
  mapfile -d '' words < <(tr -d '\r' <"$1" | xargs -r printf '%s\0')
  wait $! || fail "the options file $1 has a quote that is not closed"
  read_words "${words[@]}"
}

read_words() {
  local name
  while (($#)); do
    name=${1#-} && name=${name#-} && name=${name%%=*}
    [[ $1 == -* ]] || name=
    case $name in
      '') sources+=("$1") ;;
      V | version) exec echo "dpacc stand-in of the doca4j emulator: it runs the host's C compiler" ;;
      o | output-file | mcpu | hostcc | app-name | hostcc-options | devicecc-options | device-libs | I | D | \
        common-include-path | keep-dir | optf | options-file | dpa-proc-attr)
        if [[ $1 == *=* ]]; then
          read_option "$name" "${1#*=}"
        else
          (($# > 1)) || fail "$1 needs a value"
          read_option "$name" "$2"
          shift
        fi
        ;;
      I* | D*) device_options+=("$1") ;;
      keep) keep=${keep:-.} ;;
      no-strict) strict=false ;;
      flto | ldpa | v | verbose) ;;
      *) fail "the emulator's dpacc has no option $1" ;;
    esac
    shift
  done
}

read_arguments() {
  read_words "$@"
  [[ ${#sources[@]} -gt 0 && -n $output && -n $host_cc ]] || fail "give source files, -o, -mcpu and -hostcc"
  [[ $targets, =~ ^(nv-dpa-(bf3|cx7|cx8|cx9),)+$ ]] || fail "-mcpu takes nv-dpa-bf3, nv-dpa-cx7, nv-dpa-cx8 or nv-dpa-cx9"
  [[ $app =~ ^[A-Za-z_][A-Za-z0-9_]*$ ]] || fail "the app name must be a C identifier"
  [[ -z $keep || -d $keep ]] || fail "-keep-dir names $keep, which is no directory"
  case ${strict,,} in
    true | 1) strict=true ;;
    false | 0) strict=false ;;
    *) fail "DOCA4J_EMULATOR_STRICT must be true or false, not '$strict'" ;;
  esac
  device_options+=("-mcpu=${targets%%,*}")
}
