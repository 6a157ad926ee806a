/* Gives each running thread a place in the vector clocks. */
#include "watched.h"

/* A slot that is this near the end of time is not used again. */
#define SPARE_TIME 1024

struct slot slots[MAX_SLOTS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t slots_used = NO_SLOT + 1;

static bool is_free(uint32_t slot) {
    return !slots[slot].is_taken && slots[slot].last_time < MAX_TIME - SPARE_TIME;
}

/*
 * A thread cannot be told from the earlier owners of its slot. That loses nothing if they are in its past and have
 * written everything back. Other slots are used again only when none is left, which can hide a finding but not add one.
 */
static uint32_t choose_slot(const struct clock *past) {
    static uint32_t oldest;
    for (uint32_t slot = NO_SLOT + 1; slot < slots_used; slot++)
        if (is_free(slot) && !slots[slot].has_unwritten_stores && clock_get(past, slot) >= slots[slot].last_time)
            return slot;
    if (slots_used < MAX_SLOTS)
        return slots_used++;
    for (uint32_t tries = 0; tries < MAX_SLOTS; tries++) {
        oldest = (oldest + 1) % MAX_SLOTS;
        if (oldest != NO_SLOT && is_free(oldest))
            return oldest;
    }
    device.shared->checker_is_full = true;
    return NO_SLOT;
}

static void set_time(struct watched *thread, uint32_t time) {
    forget_repeats(thread);
    thread->clock.times[thread->slot] = time;
    thread->stamp = (uint64_t)time << TIME_SHIFT | (uint64_t)thread->slot << SLOT_SHIFT;
}

void slot_take(struct watched *thread) {
    pthread_mutex_lock(&lock);
    thread->slot = choose_slot(&thread->clock);
    struct slot *slot = &slots[thread->slot];
    slot->is_taken = true;
    slot->kernel = self->entry->name;
    write_back_settle(thread->slot, slot->last_time);
    /* One time is left out, because a synchronising access counts as made one step earlier. */
    thread->first_time = slot->last_time + 2;
    pthread_mutex_unlock(&lock);
    clock_grow(&thread->clock, thread->slot + 1);
    set_time(thread, thread->first_time);
}

void slot_give_back(struct watched *thread) {
    if (thread->slot == NO_SLOT)
        return;
    pthread_mutex_lock(&lock);
    /* A run ends with a release, and nothing has happened at the time that followed it. */
    slots[thread->slot].last_time = record_time(thread->stamp) - 1;
    slots[thread->slot].is_taken = false;
    pthread_mutex_unlock(&lock);
    thread->slot = NO_SLOT;
}

void tick(struct watched *thread) {
    windows_mark_store(thread);
    if (thread->slot == NO_SLOT)
        return;
    if (record_time(thread->stamp) < MAX_TIME) {
        set_time(thread, record_time(thread->stamp) + 1);
        return;
    }
    /* Its next write-back will be that of another slot. */
    write_back_settle(thread->slot, MAX_TIME);
    slot_give_back(thread);
    slot_take(thread);
}

void slots_signal(const struct clock *clock) {
    pthread_mutex_lock(&lock);
    for (uint32_t slot = 0; slot < clock->size; slot++)
        if (clock->times[slot] > atomic_load_explicit(&slots[slot].signalled, memory_order_relaxed))
            atomic_store_explicit(&slots[slot].signalled, clock->times[slot], memory_order_release);
    pthread_mutex_unlock(&lock);
}
