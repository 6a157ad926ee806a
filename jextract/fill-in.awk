# Prints our declarations of the symbols that an installed header lacks.
# Usage: awk -f fill-in.awk MISSING_SYMBOLS OUR_HEADER

FILENAME == ARGV[1] { missing[$2] = 1; next }
/^\/\*.*\*\/$/ { next }
/^#define/ && ($2 in missing) { print; next }
/^#/ || continued { continued = /\\$/; next }
$2 == "=" && ($1 in missing) { print "#define", $1, $3 + 0; next }
/^struct [a-z_]+;$/ { print; next }

{ statement = statement " " $0 }
/[{]/ { depth++ }
/[}]/ { depth-- }
depth == 0 && /[;}]$/ {
    if (declared(statement) in missing) print statement
    statement = ""
}

function declared(text) {
    if (match(text, /\(\*[a-z0-9_]+\)/)) return substr(text, RSTART + 2, RLENGTH - 3)
    if (match(text, /[a-z0-9_]+ [{]/)) return substr(text, RSTART, RLENGTH - 2)
    if (match(text, /[a-z0-9_]+[(;]/)) return substr(text, RSTART, RLENGTH - 1)
}
