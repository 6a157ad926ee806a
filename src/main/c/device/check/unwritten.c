/* Finds loads of heap bytes that nobody has written since their buffer was allocated. */
#include "device/base/image.h"
#include "watched.h"

/*
 * Whether a word still has the filler in each byte that is not marked as written. DOCA's own functions store to the
 * heap without a hook, so the marks alone do not tell.
 */
static bool is_as_allocated(uint64_t word) {
    const unsigned char *bytes = (unsigned char *)memory.heap + word * WORD;
    unsigned live = buffers_live_bytes(word * WORD);
    for (unsigned i = 0; i < WORD && i < live; i++)
        if (!(memory.written[word] >> i & 1) && bytes[i] != EMU_FRESH_HEAP_BYTE)
            return false;
    return true;
}

/* A load that takes in some written bytes may be the copy of a struct with its padding, and is no finding. */
static bool seems_all_unwritten(uint64_t offset, uint64_t size) {
    for (uint64_t end = offset + size; offset < end; offset += WORD - offset % WORD)
        if (memory.written[offset / WORD] & emu_bytes_in_word(offset, end - offset) || !is_as_allocated(offset / WORD))
            return false;
    return true;
}

/* The thread's own stores may still be in a sweep. */
static bool is_all_unwritten(uint64_t offset, uint64_t size) {
    if (!seems_all_unwritten(offset, size))
        return false;
    check_record_sweeps();
    return seems_all_unwritten(offset, size);
}

bool unwritten_is_any(uint64_t offset, uint64_t size) {
    uint64_t first = offset / WORD, last = (offset + size - 1) / WORD;
    uint8_t missing = emu_bytes_in_word(offset, size) & ~memory.written[first];
    for (uint64_t word = first + 1; word < last; word++)
        missing |= ~memory.written[word];
    if (last > first)
        missing |= emu_bytes_in_word(0, offset + size - last * WORD) & ~memory.written[last];
    return missing != 0;
}

/* clang may load a struct's padding by itself. Padding follows a member in the same word. */
static bool may_be_padding(uint64_t offset, uint64_t size) {
    return image_is_built_by_clang() && offset % WORD + size <= WORD &&
           memory.written[offset / WORD] & emu_bytes_in_word(0, offset % WORD);
}

static void report_unwritten(const void *caller) {
    REPORT(RULE_UNWRITTEN, caller,
           "this load reads heap bytes that nobody has written, and on a device they may hold anything. Upload or fill "
           "the buffer first, or store before you load.");
}

void unwritten_report_suspect(void) {
    if (watched->suspect_load.caller)
        report_unwritten(watched->suspect_load.caller);
    watched->suspect_load.caller = NULL;
}

void unwritten_check_load(uint64_t offset, uint64_t size, const void *caller) {
    if (!is_all_unwritten(offset, size) || may_be_padding(offset, size))
        return;
    /* To store a bit-field, clang loads its word first, and that looks just like an update of the word. */
    if (image_is_built_by_clang() && image_has_bit_fields()) {
        unwritten_report_suspect();
        watched->suspect_load.caller = caller;
        watched->suspect_load.offset = offset;
    } else {
        report_unwritten(caller);
    }
}

void unwritten_check_update(uint64_t offset, uint64_t size, const void *caller) {
    if (is_all_unwritten(offset, size))
        report_unwritten(caller);
}

void unwritten_note_store(uint64_t offset, uint64_t size) {
    if (watched->suspect_load.offset == offset)
        watched->suspect_load.caller = NULL;
    emu_mark_written(memory.written, offset, size);
}
