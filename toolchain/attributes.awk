# Copies a YAML file of process attributes, and switches the feature `wanted` on unless the file names it.
# Exits with 3 if the file switches it off.
{ lines[NR] = $0; sub(/(^|[ \t])#.*/, ""); gsub(/["']/, ""); code[NR] = $0 }

!list && /(^|[{])[ \t]*Feature_list[ \t]*:/ { list = NR }
list && NR > list && !first_entry && NF { first_entry = NR }
match($0, "(^|[ \t{,])" wanted "[ \t]*:") {
    is_named = 1
    is_off = tolower(substr($0, RSTART + RLENGTH)) !~ /^[ \t]*(true|yes|on)/
}

END {
    if (!is_named) add_feature()
    # The list that is added below must be in the same document.
    for (i = 1; i <= NR; i++) if (list || code[i] !~ /^(\.\.\.|[{][}])/) print lines[i]
    if (!list) print "Feature_list:\n  " wanted ": true"
    exit is_off ? 3 : 0
}

function indentation(line) {
    match(line, /^ */)
    return substr(line, 1, RLENGTH)
}

# YAML wants all entries of a map at one depth.
function add_feature(    depth) {
    if (!list) return
    depth = indentation(code[list])
    if (code[list] ~ /:[ \t]*[{]/ && code[list] !~ /^[^{]*[{][ \t]*[}]/) {
        sub(/:[ \t]*[{]/, ": {" wanted ": true, ", lines[list])
    } else if (code[list] ~ /:[ \t]*$/ && code[first_entry] ~ /^[ \t]*[{]/) {
        sub(/[{]/, "{" wanted ": true, ", lines[first_entry])
    } else if (first_entry && length(indentation(code[first_entry])) > length(depth)) {
        lines[list] = lines[list] "\n" indentation(code[first_entry]) wanted ": true"
    } else {
        lines[list] = depth "Feature_list:\n" depth "  " wanted ": true"
    }
}
