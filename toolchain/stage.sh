# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # It shares its variables with build-app.
# Sourced by build-app. dpacc splits its option lists and runs a shell, so it must see plain paths only: any other
# path is reached through a link in the work directory, and put back in what the tools print.

BUILTIN=doca4j_builtin.c
link_names=() link_targets=()
messages=messages

identifier() {
  local name=${1//[^A-Za-z0-9_]/_}
  [[ $name == [A-Za-z_]* ]] || name=app_$name
  printf '%s\n' "${name:0:100}"
}

# After a link, ".." leads to the parent of its target, so such a path cannot be shortened as text.
absolute() {
  if [[ $1 == /* && $1/ != */@(|.|..)/* ]]; then
    printf '%s\n' "$1"
  elif [[ /$1/ == */../* && /$1 != */.. ]]; then
    printf '%s/%s\n' "$(realpath -m -- "$(dirname -- "$1")")" "$(basename -- "$1")"
  elif [[ /$1 == */.. ]]; then
    realpath -m -- "$1"
  else
    realpath -ms -- "$1"
  fi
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
  local start
  IFS= read -r -d '' -n 2 start <"$1" || true
  [[ $start == $'\xff\xfe' || $start == $'\xfe\xff' ]]
}

# Prints a file as UTF-8, with no byte order mark and with Unix's line ends.
plain_text() {
  if is_utf16 "$1"; then iconv -f UTF-16 -t UTF-8 <"$1"; else cat -- "$1"; fi | sed -z -E -e $'1s/^\xef\xbb\xbf//' -e 's/\r\n?/\n/g'
}

# Compilers read no UTF-16. The converted copy stands among links to all that is around the original, up to the root,
# so that its #include lines find the same files. Sets `directory` to that of the copy.
stage_converted() {
  local original mirror=doca4j_mirror${#link_names[@]}_
  original=$(realpath -- "$(dirname -- "$1")")
  directory=doca4j_link${#link_names[@]}_
  link_names+=("$directory") link_targets+=("$original")
  mkdir -p -- "$work/$mirror$original"
  ln -s -- "$mirror$original" "$work/$directory"
  plain_text "$1" >"$work/$directory/${1##*/}"
  while :; do
    # The names that are there already stay as they are.
    find "$original/" -mindepth 1 -maxdepth 1 -exec ln -s -t "$work/$mirror$original" -- {} + 2>/dev/null || true
    [[ -n $original ]] || break
    original=${original%/*}
  done
}

# dpacc makes weak symbols named <file>_<function>. Thus a.c's b_c and a_b.c's c would share one, and nothing would say so.
is_safe_name() {
  local other
  [[ $1 =~ ^[A-Za-z_][A-Za-z0-9_]*\.c$ && $1 != doca4j* ]] || return 1
  for other in "${staged_sources[@]##*/}"; do
    [[ ${1%.c}_ != "${other%.c}"_* && ${other%.c}_ != "${1%.c}"_* ]] || return 1
  done
}

# A source whose name will not do is included by a file with a better one. A link would not serve, because the compiler
# looks for headers beside the link.
stage_source() {
  local source=$1 parent=${1%/*} name=${1##*/} directory wrapper
  if is_utf16 "$source"; then stage_converted "$source"; else plain_path directory "${parent:-/}"; fi
  if is_safe_name "$name"; then
    staged_sources+=("$directory/$name")
    return
  fi
  wrapper=doca4j_source${#staged_sources[@]}_.c
  if [[ $name != *\"* ]]; then
    printf '#include "%s"\n' "$directory/$name"
  elif [[ $name != *\>* ]]; then
    [[ $directory == /* ]] || directory=$work/$directory
    printf '#include <%s>\n' "$directory/$name"
  else
    fail "C cannot name a file that has both \" and > in its name. Rename $source."
  fi >"$work/$wrapper"
  link_names+=("$wrapper") link_targets+=("$source")
  staged_sources+=("$wrapper")
}

# stage_options ARRAY_NAME: the tools run in the work directory, and a relative path in an option starts at the user's.
stage_options() {
  local -n words=$1
  local index flag='' prefix path here=''
  for index in "${!words[@]}"; do
    prefix='' path=${words[index]}
    if [[ -z $flag && $path =~ ^(-I|-L|-iquote|-isystem|-idirafter|-include|-imacros)(.*)$ ]]; then
      flag=${BASH_REMATCH[1]} prefix=${BASH_REMATCH[1]} path=${BASH_REMATCH[2]}
      [[ -n $path ]] || continue
    fi
    # A file that is not here is left for the compiler to look for among the headers.
    if [[ $path != /* && -e $path && (-n $flag || $path == *.[ao]) ]]; then
      [[ -n $here ]] || plain_path here "$PWD"
      words[index]=$prefix$here/$path
    fi
    flag=
  done
}

stage_inputs() {
  staged_sources=() include_options=() flexio=
  plain_path sdk "$home"
  sdk_lib=$sdk${libdir#"$home"}
  local path directory
  for directory in "${home%/*}/flexio" /opt/mellanox/flexio; do
    [[ -n $flexio || $backend == emulator || ! -d $directory ]] || plain_path flexio "$directory"
  done
  for path in "${sources[@]}"; do
    stage_source "$(absolute "$path")"
  done
  printf '%s\n' "$(<"$toolchain/$BUILTIN")" >"$work/$BUILTIN"
  [[ -z $attributes ]] || link_names+=(attributes.yaml) link_targets+=("$attributes")
  for path in "${includes[@]}" "$toolchain/include"; do
    plain_path directory "$(absolute "$path")"
    include_options+=("-I$directory")
  done
  own_headers=$directory
  stage_options device_options
  stage_options device_libraries
}

# Runs a tool, and shows its messages with the user's own paths.
run() {
  local status=0 text index
  "$@" 2>"$messages" || status=$?
  [[ -s $messages ]] || return "$status"
  text=$(tr -d '\0' <"$messages")
  for index in "${!link_names[@]}"; do
    text=${text//"./${link_names[index]}"/"${link_names[index]}"}
    text=${text//"${link_names[index]}"/"${link_targets[index]}"}
  done
  [[ -z $text ]] || printf '%s\n' "$text" >&2
  return "$status"
}
