# Reads a YAML file of process attributes, in block or flow style, and prints 1 if Generating_Empty_CQE is on, else 0.
BEGIN { FEATURE = "Generating_Empty_CQE" }

{
    sub(/(^|[ \t])#.*/, "")
    gsub(/["']/, "")
    sub(/^(%.*|(---|\.\.\.)([ \t]|$))/, "")
    count = split($0, entries, /[{},]/)
    for (i = 1; i <= count; i++) read_entry(entries[i])
    in_flow = in_flow || /[{]/
}

END {
    if (failed) exit 1
    print is_on + 0
}

function read_entry(entry,    name, value) {
    if (entry ~ /^[ \t]*$/) return
    name = value = entry
    gsub(/^[ \t]+|[ \t]*:.*/, "", name)
    gsub(/^[^:]*:[ \t]*|[ \t]+$/, "", value)
    value = tolower(value)
    if (name == "Feature_list" && value ~ /^(~|null)?$/) {
        in_list = 1
    } else if (index(entry, "\302\240")) {
        refuse("this line has a no-break space. Type an ordinary one")
    } else if (!in_list || name !~ /^[A-Za-z0-9_]+$/ || entry !~ /:/ || value !~ /^(true|false|yes|no|on|off)$/) {
        refuse("expected \"Feature_list:\", then lines of \"Name: true\" or \"Name: false\"")
    } else if (!in_flow && $0 !~ /^[ \t]|[{]/) {
        refuse(name " must be indented, under \"Feature_list:\"")
    } else if (name == FEATURE) {
        is_on = value ~ /true|yes|on/
    } else if (tolower(name) == tolower(FEATURE)) {
        refuse("letter case counts in a name, so write " FEATURE " for " name)
    }
}

function refuse(reason) {
    print ENVIRON["FILE"] ":" NR ": " reason >"/dev/stderr"
    failed = 1
    exit
}
