# Reads a preprocessed source, and prints "KIND<tab>file:line<tab>detail" for what a device may lack.
BEGIN {
    OFS = "\t"
    own_headers = "^.*/(gcc(-cross)?|clang)/.*/include/"
    freestanding = "^(std(int|def|bool|arg|atomic|align|noreturn)|limits|float|iso646)\\.h$"
}

/^# [0-9]+ "/ {
    entered = $0 ~ /" 1( |$)/
    name = $0
    sub(/^# [0-9]+ "/, "", name)
    sub(/"[ 0-9]*$/, "", name)
    header = name
    if (entered && $0 ~ /" 1 3/ && sub(own_headers, "", header)) compilers[name]
    if (entered && is_compilers(name) && !is_compilers(file) && header !~ freestanding) print "header", file ":" line, header
    file = name
    line = $2
    next
}

!is_compilers(file) { inspect($0) }
{ line++ }

function is_compilers(path) { return path in compilers }

function inspect(text) {
    # Strings must not pass for code. Those that any CPU takes as assembly become empty, and the others "text".
    gsub(/\\./, "", text)
    gsub(/'"'/, "", text)
    gsub(/" *(nop *|\.((push)?section|incbin|include|globa?l) [^"]*)?"/, "\001", text)
    gsub(/"[^"]*"/, "\002", text)
    if (text ~ /(__atomic|__c11_atomic)_compare_exchange|__sync_(bool|val)_compare_and_swap/) print "swap", file ":" line, ""
    if (match(text, /__builtin_(ia32|cpu|aarch64|arm|neon)_[A-Za-z0-9_]+/)) print "builtin", file ":" line, substr(text, RSTART, RLENGTH)
    # Without a qualifier, it is a statement only where one can begin; elsewhere it names a symbol.
    if (text ~ /(^|[^A-Za-z0-9_])(__)?asm(__)?( +(__)?(volatile|inline|goto)(__)?)+ *\( *\002/ ||
        text ~ /(^|[;{}])[ \t]*(__)?asm(__)? *\( *\002/) print "assembly", file ":" line, ""
}
