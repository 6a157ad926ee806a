# Reads the table of entry points, and prints C for one `side`: the device's main function, or the host's stubs.
{ name[NR] = $1; pack[NR] = $2; details[NR] = $3 ", " $4 ", " $5 }

END {
    print "#include <doca4j_emu_app.h>"
    if (side == "device") print_main(); else print_stubs()
}

function print_main(    i) {
    for (i = 1; i <= NR; i++) print "unsigned long doca4j_invoke_" name[i] "(const unsigned char *);"
    # The runtime reads this as a weak symbol, which an app without a file of attributes lacks.
    if (empty_cqe != "") print "const int doca4j_emu_generating_empty_cqe = " (empty_cqe == 1) ";"
    print "static const struct doca4j_emu_entry entries[] = {"
    for (i = 1; i <= NR; i++) print "{\"" name[i] "\", doca4j_invoke_" name[i] "},"
    print "{0}}; void __gcov_dump(void), _exit(int); int main(void) { int status = doca4j_emu_device_main(entries);"
    # An ordinary exit would have clang's runtime write the counts a second time.
    if (ENVIRON["COVERAGE"] != "") print "__gcov_dump(); doca4j_emu_report_coverage(" ENVIRON["COVERAGE"] "); _exit(status);"
    print "return status; }"
}

function print_stubs(    i) {
    print "__asm__(\".section .dpa_bin_" app ",\\\"a\\\"; .Limage: .incbin \\\"image\\\"; .Limage_end: .previous\");"
    print "extern const unsigned char image[] __asm__(\".Limage\") __attribute__((visibility(\"hidden\")));"
    print "extern const unsigned char image_end[] __asm__(\".Limage_end\") __attribute__((visibility(\"hidden\")));"
    for (i = 1; i <= NR; i++) {
        print "void " pack[i] "(unsigned char *, __builtin_va_list);"
        print "__attribute__((weak)) void key_" i "(void) __asm__(\"" name[i] "\"); void key_" i "(void) {}"
    }
    print "#include \"pack.c\""
    print "static const struct doca4j_emu_function doca4j_functions[] = {"
    for (i = 1; i <= NR; i++) print "{\"" name[i] "\", key_" i ", " pack[i] ", " details[i] "},"
    print "{0}};"
    print "struct doca_dpa_app *app __asm__(\"" app "\");"
    print "__attribute__((constructor)) static void doca4j_register_app(void) {"
    print "  static const struct doca4j_emu_app self = {DOCA4J_EMU_APP_VERSION, \"" app "\", \"" targets "\", image, image_end, doca4j_functions};"
    print "  app = doca4j_emu_app_create(&self);"
    print "}"
}
