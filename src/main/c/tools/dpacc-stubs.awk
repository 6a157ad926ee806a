# Reads the signatures of one source and writes, for each entry point: the host's pack function (to the file `pack`,
# or to `typed_pack` if it needs the source's types), the device's unpack function (to `device`), and a row of the
# function table (to `table`).
BEGIN { FS = "\t"; print "#line 1 \"/dpacc-entry\"" >device; printf "" >>pack; read_table() }

$1 == "type" { kind[$2] = $3; size[$2] = $4; spelling[$2] = $6 }
$1 == "function" { names[++count] = $3; is_rpc[count] = $2 == "rpc" }
$1 == "param" { parameters[count, ++arity[count]] = $3 }

END { for (i = 1; i <= count; i++) write_stubs(i, names[i]) }

function write_stubs(i, name,    p, id, type, passed, offset, arguments, pack_name) {
    pack_name = unique_pack_name(name)
    packs = takes_only_words(i) ? pack : typed_pack
    print "__attribute__((weak, section(\".text.dpacc_pack\")))" >>packs
    print "void " pack_name "(unsigned char *doca4j_packed, __builtin_va_list doca4j_list) {" >>packs
    print "unsigned long doca4j_invoke_" name "(const unsigned char *doca4j_packed);" >device
    print "unsigned long doca4j_invoke_" name "(const unsigned char *doca4j_packed) { (void)doca4j_packed;" >device
    print "(void)doca4j_packed, (void)doca4j_list;" >>packs
    offset = 0
    for (p = 1; p <= arity[i]; p++) {
        id = parameters[i, p]
        type = kind[id] == "pointer" ? "void *" : spelling[id]
        if (kind[id] == "struct" || kind[id] == "union") require_marker(type, name)
        # C promotes narrow integers on their way through "...". The low bytes come first, on the host as on the device.
        passed = !is_word(id) ? type : size[id] == 8 ? "unsigned long" : "unsigned"
        print "{ " passed " doca4j_value = __builtin_va_arg(doca4j_list, " passed ");" >>packs
        if (kind[id] == "bool") print "doca4j_value = doca4j_value != 0;" >>packs
        print "__builtin_memcpy(doca4j_packed + " offset ", (const void *)&doca4j_value, " size[id] "); }" >>packs
        print type " doca4j_" p "; __builtin_memcpy((void *)&doca4j_" p ", doca4j_packed + " offset ", " size[id] ");" >device
        arguments = arguments (p > 1 ? ", " : "") "doca4j_" p
        offset += size[id]
    }
    print "}" >>packs
    # Through a pointer, so that a crash report shows the kernel as a frame of its own.
    print "__typeof__(" name ") *volatile doca4j_entry = " name ";" >device
    print (is_rpc[i] ? "return doca4j_entry(" arguments "); }" : "doca4j_entry(" arguments "); return 0; }") >device
    print name, pack_name, offset, arity[i] + 0, is_rpc[i] >>table
}

function is_word(id) { return kind[id] ~ /^((un)?signed|bool|pointer)$/ && size[id] <= 8 }

function takes_only_words(i,    p) {
    for (p = 1; p <= arity[i]; p++) if (!is_word(parameters[i, p])) return 0
    return 1
}

function read_table(    row, cells) {
    while ((getline row <table) > 0) { split(row, cells, " "); packed_by[cells[2]] = cells[1] }
    close(table)
}

function unique_pack_name(name,    symbol) {
    symbol = "_dpacc_pack_" file "_" name
    if (symbol in packed_by)
        print file ".c: " name " and another source's " packed_by[symbol] " both get the weak symbol " symbol \
            ", so on a device they would share one layout of arguments. Rename a file or a function." >>refusals
    while (symbol in packed_by) sub(/^_dpacc_pack_/, "&_", symbol)
    packed_by[symbol] = name
    return symbol
}

# Only GCC can ask for an attribute.
function require_marker(type, name) {
    print "#if __GNUC__ >= 9" >>packs
    print "_Static_assert(__builtin_has_attribute(" type ", unused), \"" name " takes " type \
        " by value, so its definition needs __dpa_global__ after the closing brace\");" >>packs
    print "#endif" >>packs
}
