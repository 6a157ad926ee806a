# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # It shares its variables with build-app.
# Sourced by build-app. dpacc splits its option lists and runs a shell, so it must see plain paths only: any other
# path is reached through a link in the work directory, and put back in what the tools print.

link_names=() link_targets=()

identifier() {
  local name=${1//[^A-Za-z0-9_]/_}
  [[ $name == [A-Za-z_]* ]] || name=app_$name
  printf '%s\n' "${name:0:100}"
}

# plain_path VARIABLE ABSOLUTE_PATH
plain_path() {
  local -n result=$1
  result=$2
  if [[ ! $2 =~ ^[A-Za-z0-9_./+-]+$ ]]; then
    result=doca4j_link${#link_names[@]}_
    ln -s -- "$2" "$work/$result"
    link_names+=("$result") link_targets+=("$2")
  fi
}

is_utf16() {
  [[ $(od -A n -t x1 -N 2 -- "$1") == @( ff fe| fe ff) ]]
}

# Prints a file as UTF-8, with no byte order mark and no carriage returns.
plain_text() {
  if is_utf16 "$1"; then iconv -f UTF-16 -t UTF-8 <"$1"; else cat -- "$1"; fi | sed -e $'1s/^\xef\xbb\xbf//' -e $'s/\r$//'
}

stage_source() {
  local source=$1 name directory
  name=$(basename -- "$source")
  plain_path directory "$(dirname -- "$source")"
  if [[ $name =~ ^[A-Za-z_][A-Za-z0-9_]*\.c$ && -z ${seen_names[$name]:-} ]] && ! is_utf16 "$source"; then
    staged_sources+=("$directory/$name")
  else
    # dpacc makes symbols from the file's name, and compilers read no UTF-16.
    name=doca4j_source${#staged_sources[@]}_$(identifier "${name%.*}").c
    if is_utf16 "$source"; then
      plain_text "$source" >"$work/$name"
    else
      ln -s -- "$source" "$work/$name"
    fi
    link_names+=("$name") link_targets+=("$source")
    staged_sources+=("$name")
    include_options+=("-I$directory")
  fi
  seen_names[$name]=1
}

stage_inputs() {
  declare -gA seen_names=()
  staged_sources=() include_options=() flexio=
  plain_path sdk "$home"
  sdk_lib=$sdk${libdir#"$home"}
  local index directory
  for directory in "$(dirname "$home")/flexio" /opt/mellanox/flexio; do
    [[ -n $flexio || $backend == emulator || ! -d $directory ]] || plain_path flexio "$directory"
  done
  cp "$tools/doca4j_relay.c" "$work"
  seen_names[doca4j_relay.c]=1
  for index in "${!sources[@]}"; do
    sources[index]=$(realpath -s -- "${sources[index]}")
    stage_source "${sources[index]}"
  done
  staged_sources+=(doca4j_relay.c)
  sources+=("$tools/doca4j_relay.c")
  for index in "${!includes[@]}"; do
    plain_path directory "$(realpath -s -- "${includes[index]}")"
    include_options+=("-I$directory")
  done
  plain_path directory "$tools/include"
  include_options+=("-I$directory")
}

# Runs a tool, and shows its messages with the user's own paths.
run() {
  local status=0 text index
  "$@" 2>messages || status=$?
  text=$(tr -d '\0' <messages)
  for index in "${!link_names[@]}"; do
    text=${text//"./${link_names[index]}"/"${link_names[index]}"}
    text=${text//"${link_names[index]}"/"${link_targets[index]}"}
  done
  [[ -z $text ]] || printf '%s\n' "$text" >&2
  return "$status"
}
