# Reads preprocessed C, and prints each file that goes into it: "own" or "system", a tab, and its path.
# The assembler looks for a file in the directories of headers too, which are the lines of the variable DIRECTORIES.
BEGIN { OFS = "\t"; directory_count = split(ENVIRON["DIRECTORIES"], directories, "\n") }

/^# [0-9]+ "/ {
    path = substr($0, index($0, "\"") + 1)
    sub(/"[ 0-9]*$/, "", path)
    add(unescaped(path), $0 !~ /"( [12])? 3( 4)?$/)
    next
}

/\.(incbin|include)/ && !/^#/ {
    # Adjacent strings are one, and the quotes that the assembler sees are escaped.
    text = $0
    gsub(/\\"/, "\001", text)
    gsub(/"[ \t]*"/, "", text)
    while (match(text, /\.(incbin|include)([ \t]|\\t)*\001[^\001]*/)) {
        path = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        path = substr(path, index(path, "\001") + 1)
        add(path, 1)
        for (i = 1; i <= directory_count && path !~ /^\//; i++) add(directories[i] "/" path, 1)
    }
}

END { for (i = 1; i <= count; i++) print is_own[paths[i]] ? "own" : "system", paths[i] }

function add(path, own) {
    if (!(path in is_own)) paths[++count] = path
    is_own[path] = is_own[path] || own
}

# clang writes the bytes outside ASCII in octal.
function unescaped(text,    result, at, code) {
    while ((at = index(text, "\\")) > 0) {
        result = result substr(text, 1, at - 1)
        code = substr(text, at + 1, 3)
        if (code ~ /^[0-7][0-7][0-7]$/) {
            result = result sprintf("%c", substr(code, 1, 1) * 64 + substr(code, 2, 1) * 8 + substr(code, 3, 1))
            text = substr(text, at + 4)
        } else {
            result = result (code ~ /^t/ ? "\t" : substr(code, 1, 1))
            text = substr(text, at + 2)
        }
    }
    return result text
}
