# Turns `readelf --relocs --syms --debug-dump=info` of one object into manifest lines; docs/formats.md has the format.
# It also writes to the file `probe` a declaration for each struct whose alignment is wanted. If the compiler is known to hide
# bit-fields, it creates the file `doubt`, and a second run can be given that compiler's LLVM IR as a first input.

BEGIN { OFS = "\t"; split(structs, names, " "); for (i in names) wanted[names[i]] }

FILENAME ~ /\.ll$/ {
    if (/DW_TAG_member, name: .*DIFlagBitField/) {
        split($0, quoted, "\"")
        bit_in_byte[quoted[2], metadata("line"), int(metadata("offset") / 8)] = metadata("offset") % 8
    }
    next
}

/^Relocation section/ || !NF { table = $3 }
# A static function may go by the name of its section.
table ~ /\.(init|fini)_array/ && $3 ~ /^R_/ {
    sub(/.*\./, "", $5)
    if (table ~ /init/) is_kernel[$5]; else entry_kind[$5]
}

/^ *<[0-9]+><[0-9a-f]+>: Abbrev Number/ {
    split($1, parts, /[<>]+/)
    depth = parts[2] + 0
    die = "x" parts[3]
    if ($NF !~ /DW_TAG/) next
    tag[die] = substr($NF, 9, length($NF) - 9)
    level[die] = depth
    path[depth] = die
    if (depth > 0) child[path[depth - 1], ++children[path[depth - 1]]] = die
    order[++dies] = die
    next
}

$2 ~ /^DW_AT_/ {
    name = substr($2, 7)
    sub(/:$/, "", name)
    value = $0
    sub(/^[^:]*: */, "", value)
    # Newer releases of readelf put the form first, and all say where a string came from.
    sub(/^\([a-z0-9_]+\) */, "", value)
    sub(/^\([^)]*\): */, "", value)
    if (name == "type") { match(value, /<0x[0-9a-f]+>/); value = substr(value, RSTART + 2, RLENGTH - 3) }
    attribute[die, name] = value
}

END {
    for (name in entry_kind) entry_kind[name] = (name in is_kernel) ? "kernel" : "rpc"
    for (i = 1; i <= dies; i++) {
        die = order[i]
        name = attribute[die, "name"]
        if (tag[die] == "subprogram" && (name in entry_kind) && attribute[die, "declaration"] == "") print_function(die, name)
        else if (tag[die] == "variable" || tag[die] == "formal_parameter") print_pointee(die)
        else if ((name in wanted) && is_named_struct(die)) print_struct(die)
    }
    for (name in entry_kind) if (!(name in is_printed)) refuse(name " is an entry point, so it cannot have an asm label")
    # This list grows as it is walked.
    for (i = 1; i <= members; i++) print_pointee(printed_member[i])
    # These releases describe a bit-field that is as wide as its type as a plain field, even where packing has shifted it.
    if (members && attribute[order[1], "producer"] ~ /clang version ([0-9]|1[0-7])\./) print "" >doubt
}

function metadata(key) {
    return match($0, ", " key ": [0-9]+") ? substr($0, RSTART + length(key) + 4, RLENGTH - length(key) - 4) + 0 : 0
}

function number(text,    digits, result, i) {
    if (text !~ /^0x/) return text + 0
    digits = tolower(substr(text, 3))
    if (length(digits) == 16 && sub(/^ffffffff/, "0x", digits)) return number(digits) - 2 ^ 32
    for (i = 1; i <= length(digits); i++) result = result * 16 + index("0123456789abcdef", substr(digits, i, 1)) - 1
    return result
}

function unqualified(type) {
    while (tag[type] ~ /^(const|volatile|restrict|atomic)_type$/) type = attribute[type, "type"]
    return type
}

function underlying(type) {
    for (type = unqualified(type); tag[type] == "typedef"; ) type = unqualified(attribute[type, "type"])
    return type
}

function is_named_struct(type,    base) {
    base = underlying(type)
    return level[type] == 1 && attribute[type, "name"] != "" && tag[base] ~ /^(structure|union)_type$/ &&
        attribute[base, "byte_size"] != ""
}

function spelling(type,    name) {
    type = unqualified(type)
    name = attribute[type, "name"]
    if (type == "") return "void"
    if (tag[type] == "pointer_type") return spelling(attribute[type, "type"]) " *"
    if (tag[type] == "array_type") return spelling(attribute[type, "type"]) "[" element_count(type) "]"
    if (tag[type] == "structure_type") return "struct " (name == "" ? "<unnamed>" : name)
    if (tag[type] == "union_type") return "union " (name == "" ? "<unnamed>" : name)
    if (tag[type] == "enumeration_type") return name == "" ? "int" : "enum " name
    return name == "" ? "<function>" : name
}

function length_of(range) {
    return attribute[range, "upper_bound"] != "" ? number(attribute[range, "upper_bound"]) + 1 : number(attribute[range, "count"])
}

# An array of several dimensions counts as one flat array.
function element_count(array,    i, count) {
    count = 1
    for (i = 1; i <= children[array]; i++) count *= length_of(child[array, i])
    return count
}

function dimensions(array,    i, line) {
    if (children[array] < 2) return ""
    for (i = 1; i <= children[array]; i++) line = line sprintf("\t%.0f", length_of(child[array, i]))
    return "dimensions" line "\n"
}

# Values stay as readelf prints them, since awk's numbers do not hold 64 bits.
function enumerators(enumeration,    i, entry, lines) {
    for (i = 1; i <= children[enumeration]; i++) {
        entry = child[enumeration, i]
        lines = lines "enumerator\t" attribute[entry, "name"] "\t" attribute[entry, "const_value"] "\n"
    }
    return lines
}

function size_of(type) {
    type = underlying(type)
    if (tag[type] == "array_type") return element_count(type) * size_of(attribute[type, "type"])
    return tag[type] == "pointer_type" ? 8 : number(attribute[type, "byte_size"])
}

function kind_of(type,    encoding) {
    type = underlying(type)
    if (tag[type] == "enumeration_type") return attribute[type, "type"] == "" ? "signed" : kind_of(attribute[type, "type"])
    if (tag[type] == "structure_type") return "struct"
    if (tag[type] ~ /^(union|array|pointer)_type$/) return substr(tag[type], 1, length(tag[type]) - 5)
    encoding = attribute[type, "encoding"]
    if (encoding ~ /boolean/) return "bool"
    if (encoding ~ /float/) return "float"
    if (encoding ~ /unsigned/) return "unsigned"
    return encoding ~ /signed/ ? "signed" : "other"
}

# The DOCA typedef behind a type says which handle it takes.
function doca_name(type) {
    for (type = unqualified(type); tag[type] == "typedef"; type = unqualified(attribute[type, "type"]))
        if (attribute[type, "name"] ~ /^doca_dpa_dev_/) return attribute[type, "name"]
    return "-"
}

# Where a member starts, in bits from the lowest of its struct's first byte.
function bit_offset(member,    start) {
    if (attribute[member, "data_bit_offset"] != "") return number(attribute[member, "data_bit_offset"])
    start = 8 * number(attribute[member, "data_member_location"])
    if (attribute[member, "bit_offset"] == "") return start
    # This older attribute counts from the highest bit of a storage unit, and is negative if the field sticks out of that.
    return start + 8 * number(attribute[member, "byte_size"]) - number(attribute[member, "bit_offset"]) - number(attribute[member, "bit_size"])
}

function member_line(member,    name, type, start, width, place) {
    name = attribute[member, "name"]
    type = attribute[member, "type"]
    start = bit_offset(member)
    width = number(attribute[member, "bit_size"])
    place = name SUBSEP number(attribute[member, "decl_line"]) SUBSEP start / 8
    if (!width && (place in bit_in_byte)) {
        start += bit_in_byte[place]
        width = 8 * size_of(type)
    }
    if (attribute[member, "bit_size"] == "" && !width)
        return sprintf("field\t%s\t%d\t%.0f\n", name == "" ? "-" : name, print_type(type), start / 8)
    # A bit-field without a name is padding.
    return name == "" ? "" : sprintf("bitfield\t%s\t%d\t%.0f\t%d\n", name, print_type(type), start, width)
}

# Prints a type after those that it is made of, and returns its number.
function print_type(type,    base, kind, detail, fields, i, member, id) {
    type = unqualified(type)
    if (type in type_number) return type_number[type]
    base = underlying(type)
    kind = kind_of(type)
    detail = kind == "array" ? print_type(attribute[base, "type"]) : doca_name(type)
    for (i = 1; kind ~ /struct|union/ && i <= children[base]; i++) {
        member = child[base, i]
        if (tag[member] != "member") continue
        printed_member[++members] = member
        fields = fields member_line(member)
    }
    if (kind == "array") fields = dimensions(base)
    if (tag[base] == "enumeration_type") fields = enumerators(base)
    id = type_number[type] = ++types
    printf "type\t%d\t%s\t%.0f\t%d\t%s\t%s\n%s", id, kind, size_of(type), kind ~ /struct|union|array/ ? 0 : size_of(type),
        spelling(type), detail, fields
    return id
}

function print_aligned(type,    id) {
    id = print_type(type)
    if (kind_of(type) ~ /struct|union/ && level[unqualified(type)] == 1 && spelling(type) !~ /</ && !probed[id]++)
        print "char doca4j_alignment_" id "[_Alignof(" spelling(type) ")];" >probe
    return id
}

function print_struct(type,    id) {
    id = print_aligned(type)
    if (!listed[id]++) print "struct", attribute[type, "name"], id
}

# A struct that a variable or a listed struct points to is likely a thread's argument or storage.
function print_pointee(variable,    pointer, target) {
    pointer = underlying(attribute[variable, "type"])
    target = unqualified(attribute[pointer, "type"])
    if (tag[pointer] == "pointer_type" && is_named_struct(target) && attribute[target, "name"] !~ /^(_|doca_|flexio_)/)
        print_struct(target)
}

function print_function(die, name,    i, parameter, parameters, result) {
    is_printed[name]
    result = attribute[die, "type"]
    if (entry_kind[name] == "kernel" && spelling(result) != "void") refuse(name " is __dpa_global__, so it must return void")
    if (entry_kind[name] == "rpc" && (size_of(result) != 8 || kind_of(result) !~ /signed/))
        refuse(name " is __dpa_rpc__, so it must return uint64_t")
    for (i = 1; i <= children[die]; i++) {
        parameter = child[die, i]
        if (tag[parameter] == "unspecified_parameters" && attribute[die, "prototyped"] != "") refuse(name " cannot be variadic")
        if (tag[parameter] == "formal_parameter")
            parameters = parameters "param\t" attribute[parameter, "name"] "\t" print_aligned(attribute[parameter, "type"]) "\n"
    }
    printf "function\t%s\t%s\n%s", entry_kind[name], name, parameters
}

function refuse(reason) {
    print "error: " reason >"/dev/stderr"
    exit 1
}
