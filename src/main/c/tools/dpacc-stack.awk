# Reads the table of entry points, and then each source's assembly (UNIT.s) and frames (UNIT.su). Prints a refusal for
# each entry point whose deepest chain of calls needs more than `limit` bytes of stack.
#
# The sum is the least that the chain needs: a cycle counts once, and a call through a pointer or an array of variable
# length not at all. The checker counts those as the kernel runs.
BEGIN {
    # A frame of the host's also holds a return address and saved registers that a device may not need.
    HOST_MARGIN = 64
}

FILENAME == ARGV[1] { entries[++entry_count] = $1; next }
FNR == 1 { unit = FILENAME; sub(/\.su?$/, "", unit); is_riscv = unit ~ /\.riscv$/; current = "" }
FILENAME ~ /\.su$/ { read_frame(); next }

$1 == ".file" && $2 ~ /^[0-9]+$/ { count = split($0, parts, "\""); files[unit, $2] = path_of(parts, count) }
$1 ~ /^\.(globl|global|weak)$/ { exported[$2] = unit SUBSEP $2 }
/^[A-Za-z_][A-Za-z0-9_.$]*:/ { current = unit SUBSEP substr($1, 1, index($1, ":") - 1) }
$1 == ".loc" && $3 != 0 && current != "" && !(current in place) { place[current] = files[unit, $2] ":" $3 }
# The host's frames are not added up, since that would be no measure of a device's.
is_riscv && ($1 == "call" || $1 == "tail") {
    sub(/@plt$/, "", $2)
    callee[current, ++calls[current]] = $2
    is_tail[current, calls[current]] = $1 == "tail"
}

END {
    for (i = 1; i <= entry_count; i++) is_entry[entries[i]]
    for (i = 1; i <= function_count; i++) if (name_of(functions[i]) in is_entry) check(functions[i])
    # Any other function may be called through a pointer.
    for (i = 1; i <= function_count; i++) if (!(functions[i] in need)) check(functions[i])
}

# clang names a file by its directory and the rest. That of the build itself would mean nothing to the reader.
function path_of(parts, count) {
    return count < 5 || parts[4] ~ /^\// || parts[2] == "." ? parts[count - 1] : parts[2] "/" parts[4]
}

function read_frame(    cells, count, name, key) {
    count = split($0, cells, "\t")
    name = cells[count - 2]
    sub(/.*:/, "", name)
    key = unit SUBSEP name
    functions[++function_count] = key
    frame[key] = cells[count - 1] + 0
    margin[key] = is_riscv ? 0 : HOST_MARGIN
    if (!(key in place)) place[key] = substr(cells[1], 1, length(cells[1]) - length(name) - 1)
}

function name_of(key) { return substr(key, index(key, SUBSEP) + 1) }

# A static function hides one of that name in another source.
function resolve(caller, name,    own) {
    own = substr(caller, 1, index(caller, SUBSEP)) name
    return own in frame ? own : name in exported ? exported[name] : ""
}

# Sets need[key], and the next link of the chain that needs most. A tail call gives up its caller's frame first.
function measure(key,    i, target, bytes) {
    if (key in need) return need[key]
    need[key] = frame[key]
    is_open[key]
    for (i = 1; i <= calls[key]; i++) {
        target = resolve(key, callee[key, i])
        if (!(target in frame) || target in is_open) continue
        bytes = measure(target) + (is_tail[key, i] ? 0 : frame[key])
        if (bytes > need[key]) { need[key] = bytes; deepest[key] = target; leaves[key] = is_tail[key, i] }
    }
    delete is_open[key]
    return need[key]
}

function check(key,    link, chain) {
    if (measure(key) <= limit + margin[key]) return
    for (link = key; link != ""; link = deepest[link])
        chain = chain (link == key ? "" : " -> ") name_of(link) " (" (leaves[link] ? 0 : frame[link]) ")"
    printf "%s: %s needs %s%.0f bytes of stack, and a device gives a thread %d%s. Move large variables to the heap.\n",
        place[key], name_of(key), margin[key] ? "about " : "", need[key], limit, deepest[key] == "" ? "" : ": " chain
}
