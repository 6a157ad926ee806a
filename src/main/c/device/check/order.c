/* What orders the accesses of different threads: DOCA's objects, atomics, fences, and the outside. */
#include "watched.h"

#define HANDLE_BUCKETS 4096

/* Addresses, or objects, that share a bucket order each other's threads. That bounds the memory, and only adds order.
 */
struct bucket {
    pthread_mutex_t lock;
    struct clock clock;
    /* Of its latest release, or 0. */
    _Atomic uint64_t stamp;
};

static struct bucket of_addresses[ADDRESS_BUCKETS], of_handles[HANDLE_BUCKETS];

static struct {
    pthread_mutex_t lock;
    /* What it may know, and what it will know once it has looked more often than this. */
    struct clock known, left;
    uint64_t looks;
} outside;

/* Fibonacci hashing, which keeps neighbouring keys apart. */
static unsigned spread(uint64_t key, unsigned buckets) {
    return (unsigned)((key * 0x9e3779b97f4a7c15 >> 32) * buckets >> 32);
}

static unsigned address_bucket(uintptr_t address) {
    return spread(address / WORD, ADDRESS_BUCKETS);
}

static struct bucket *bucket_of(uint64_t handle) {
    return &of_handles[spread(handle, HANDLE_BUCKETS)];
}

static void write_bucket(struct bucket *bucket, const struct clock *clock, uint64_t stamp) {
    pthread_mutex_lock(&bucket->lock);
    clock_join(&bucket->clock, clock);
    bucket->stamp = stamp;
    pthread_mutex_unlock(&bucket->lock);
}

static void read_bucket(struct clock *clock, struct bucket *bucket) {
    if (bucket->stamp == 0)
        return;
    pthread_mutex_lock(&bucket->lock);
    clock_join(clock, &bucket->clock);
    pthread_mutex_unlock(&bucket->lock);
}

static void lock_outside(void) {
    pthread_mutex_lock(&outside.lock);
    uint64_t looks = device.shared->host_looks;
    if (looks != outside.looks)
        clock_join(&outside.known, &outside.left);
    outside.looks = looks;
}

void order_read_outside(struct clock *clock, uint64_t *signals_heard) {
    *signals_heard = device.shared->host_signals;
    lock_outside();
    clock_join(clock, &outside.known);
    pthread_mutex_unlock(&outside.lock);
}

void order_read_new_signals(struct clock *clock, uint64_t *signals_heard) {
    if (*signals_heard != device.shared->host_signals)
        order_read_outside(clock, signals_heard);
}

static void write_outside(struct clock *clock) {
    lock_outside();
    clock_join(clock, &watched->clock);
    pthread_mutex_unlock(&outside.lock);
}

void order_leave_for_outside(void) {
    write_outside(&outside.left);
}

void check_tell_outside(bool is_signal) {
    if (is_signal)
        slots_signal(&watched->clock);
    write_outside(&outside.known);
    tick(watched);
}

void check_hear_outside(void) {
    order_read_outside(&watched->clock, &watched->host_signals_heard);
}

void order_read_object(struct clock *clock, uint64_t handle) {
    read_bucket(clock, bucket_of(handle));
}

void check_release(uint64_t handle) {
    write_bucket(bucket_of(handle), &watched->clock, watched->stamp);
    tick(watched);
}

void check_acquire(uint64_t handle) {
    /* A buffer may have been freed while the thread waited. */
    forget_repeats(watched);
    order_read_object(&watched->clock, handle);
}

static void hand_over(struct clock *clock, uint64_t to) {
    write_bucket(bucket_of(to), clock, RECORD_STAMP);
    free(clock->times);
}

void check_pass_on(uint64_t from, uint64_t to) {
    struct clock clock = {0};
    order_read_object(&clock, from);
    hand_over(&clock, to);
}

void check_pass_on_outside(uint64_t to) {
    struct clock clock = {0};
    order_read_outside(&clock, &(uint64_t){0});
    hand_over(&clock, to);
}

/* That an add writes the heap back is seen for an event of the host's, and NVIDIA's samples count on it for the rest.
 */
void check_update_event(const struct event *event, bool adds) {
    if (adds && event->dpa_subscribes)
        check_acquire(event->object.handle);
    if (adds)
        check_write_back();
    if (!event->dpa_subscribes)
        slots_signal(&watched->clock);
    order_leave_for_outside();
    check_release(event->object.handle);
}

void check_read_event(uint64_t event) {
    check_acquire(event);
    order_read_new_signals(&watched->clock, &watched->host_signals_heard);
}

/* Every fence counts as a full one, whatever it names. */
void order_fence(void) {
    struct watched *thread = watched;
    for (unsigned i = 0; i < ADDRESS_BUCKETS / 64; i++)
        for (uint64_t *bits = &thread->loaded[i]; *bits; *bits &= *bits - 1)
            read_bucket(&thread->clock, &of_addresses[i * 64 + (unsigned)__builtin_ctzll(*bits)]);
    order_read_new_signals(&thread->clock, &thread->host_signals_heard);
    clock_join(&thread->fenced, &thread->clock);
    thread->fenced_stamp = thread->stamp;
    tick(thread);
}

void order_load(uintptr_t address, bool acquires) {
    unsigned bucket = address_bucket(address);
    if (acquires) {
        read_bucket(&watched->clock, &of_addresses[bucket]);
        order_read_new_signals(&watched->clock, &watched->host_signals_heard);
    } else {
        watched->loaded[bucket / 64] |= 1ull << bucket % 64;
    }
}

void order_store(uintptr_t address, bool releases) {
    struct bucket *bucket = &of_addresses[address_bucket(address)];
    if (releases) {
        write_bucket(bucket, &watched->clock, watched->stamp);
        tick(watched);
    } else if (watched->fenced_stamp != 0 && watched->fenced_stamp != bucket->stamp) {
        write_bucket(bucket, &watched->fenced, watched->fenced_stamp);
    }
}
