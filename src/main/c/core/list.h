/* A circular, intrusive list. */
#ifndef EMU_LIST_H_
#define EMU_LIST_H_

#include <stdbool.h>
#include <stddef.h>

struct link {
    struct link *previous, *next;
};

#define LIST_INIT(list)                                                                                                \
    { &(list), &(list) }
#define CONTAINER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* The body may remove the current item. */
#define FOR_EACH(item, type, member, list)                                                                             \
    for (type *item = CONTAINER((list)->next, type, member), *item##_next;                                             \
         &item->member != (list) && (item##_next = CONTAINER(item->member.next, type, member)); item = item##_next)

static inline void list_init(struct link *list) {
    list->previous = list->next = list;
}

static inline bool list_is_empty(const struct link *list) {
    return list->next == list;
}

static inline void list_append(struct link *list, struct link *item) {
    *item = (struct link){list->previous, list};
    list->previous->next = item;
    list->previous = item;
}

static inline void list_remove(struct link *item) {
    item->previous->next = item->next;
    item->next->previous = item->previous;
    list_init(item);
}

#endif
