/* Prints all that the bindings assume of a pmix.h, so that ours and an installed one can be compared. */
#include <pmix.h>
#include <stddef.h>
#include <stdio.h>

#define NUMBER(name) printf("%s %lld\n", #name, (long long)(name))
#define TEXT(name) printf("%s %s\n", #name, name)
#define FIELD(type, field)                                                                                             \
    printf("%s.%s %zu+%zu of %zu\n", #type, #field, offsetof(struct type, field), sizeof(((struct type *)0)->field),   \
           sizeof(struct type))

int main(void) {
#include "constants.inc"
    FIELD(pmix_proc, nspace);
    FIELD(pmix_proc, rank);
    FIELD(pmix_value, type);
    FIELD(pmix_value, data.flag);
    FIELD(pmix_value, data.integer);
    FIELD(pmix_value, data.uint32);
    FIELD(pmix_value, data.proc);
    FIELD(pmix_value, data.bo.bytes);
    FIELD(pmix_value, data.bo.size);
    FIELD(pmix_info, key);
    FIELD(pmix_info, flags);
    FIELD(pmix_info, value);
    return 0;
}
