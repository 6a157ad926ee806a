# Reads the output of `cc -E -dD`, and prints a line of C for each name that may be an integer constant: those in `names`,
# and the macros and enumerators that no system header defines. The line compiles only if the name is one.

BEGIN { count = split(names, order, " "); for (i = 1; i <= count; i++) is_named[order[i]] }

/^# [0-9]+ "/ { is_users = $0 !~ /" ([12] )?3( 4)?$/ && $3 != "\"<built-in>\""; next }

$1 == "#undef" { delete is_candidate[$2] }
$1 == "#define" && is_users && $2 !~ /\(/ && NF > 2 && may_be_integer($0) { propose($2) }
/^#/ { next }

# An enumerator is the first word after its enum's brace, or after a comma outside parentheses. The state is "" outside
# an enum, "head" before its brace, "name" where an enumerator is due, and "value" after one.
state != "" || (is_users && /enum/) {
    line = $0
    gsub(/'(\\.|[^'\\])*'|"(\\.|[^"\\])*"/, "", line)
    gsub(/[^A-Za-z0-9_]/, " & ", line)
    words = split(line, word, " ")
    for (i = 1; i <= words; i++) read_word(word[i])
}

END {
    for (i = 1; i <= count; i++) {
        name = order[i]
        if (((name in is_named) || (name in is_candidate)) && !is_printed[name]++)
            printf "enum { doca4j_value_%s = (%s) } doca4j_first_%d; enum { doca4j_size_%s = sizeof(%s) } doca4j_second_%d; " \
                "_Static_assert(sizeof(%s) <= 8, \"\");\n", name, name, i, name, name, i, name
    }
}

function read_word(text) {
    if (state == "") { if (text == "enum") { state = "head"; depth = 0 } }
    else if (text == "(") depth++
    else if (text == ")") { if (--depth < 0) state = "" }
    else if (depth > 0) return
    else if (state == "head") state = text == "{" ? "name" : text ~ /[;,=*]/ ? "" : state
    else if (text == "}") state = ""
    else if (text == ",") state = "name"
    else if (state == "name") { propose(text); state = "value" }
}

function propose(name) {
    if (name !~ /^[A-Za-z][A-Za-z0-9_]*$/ || name ~ /^DOCA4J_/) return
    is_candidate[name]
    order[++count] = name
}

# Leaving out what is plainly no integer saves a compile, and keeps stray brackets from spoiling the lines that follow.
function may_be_integer(definition) {
    gsub(/'(\\.|[^'\\])*'/, "0", definition)
    return definition !~ /["{};]|__attribute__|[0-9]\.|[^A-Za-z0-9_](static|inline|volatile)( |$)/ &&
        gsub(/\(/, "", definition) == gsub(/\)/, "", definition)
}
