#include "fabric.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>

#define HOST_MASK 0xffffff
/* Silence is counted in timeouts of the socket and not by the clock, so a pause of this process counts as one at most.
 */
#define STALL_MILLISECONDS 10
#define STALLS_PER_PACKET (5000 / STALL_MILLISECONDS)
#define STALLS_PER_PROBE (200 / STALL_MILLISECONDS)
#define MAX_IDLE_CONNECTIONS 64

struct connection {
    struct link link;
    uint32_t host;
    int fd;
};

/* How long one exchange puts up with a silent host. */
struct patience {
    unsigned stalls, most_stalls;
    void (*on_stall)(void);
};

static uint32_t own_host;
static struct link idle_connections = LIST_INIT(idle_connections);
static unsigned idle_count;

void emu_start_thread(void *(*body)(void *), void *argument) {
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    if (pthread_create(&thread, NULL, body, argument) != 0)
        abort();
    pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* An abstract name leaves no file behind when a process is killed. It has no permissions, so both ends check the user.
 */
static socklen_t address_of(uint32_t host, struct sockaddr_un *address) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    int length = snprintf(address->sun_path + 1, sizeof(address->sun_path) - 1, "doca4j-emu/%u/%06x", geteuid(), host);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}

static bool is_own_user(int fd) {
    struct ucred peer;
    socklen_t size = sizeof(peer);
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

/* Whether to repeat a call that has just failed. The answering side has no timeouts, and passes NULL. */
static bool tries_again(struct patience *patience) {
    if (errno != EAGAIN || patience == NULL)
        return errno == EINTR;
    if (patience->on_stall)
        patience->on_stall();
    return ++patience->stalls < patience->most_stalls;
}

static bool transfer(int fd, void *bytes, size_t size, bool sends, struct patience *patience) {
    for (char *next = bytes; size > 0;) {
        ssize_t count = sends ? send(fd, next, size, MSG_NOSIGNAL) : recv(fd, next, size, 0);
        if (count < 0 && tries_again(patience))
            continue;
        if (count <= 0)
            return false;
        if (patience)
            patience->stalls = 0;
        next += count;
        size -= (size_t)count;
    }
    return true;
}

static bool answer_one(int fd) {
    struct emu_packet packet;
    if (!transfer(fd, &packet, sizeof(packet), false, NULL) || packet.length > EMU_MAX_TRANSFER_BYTES)
        return false;
    unsigned char *data = emu_alloc(packet.length + 1);
    bool returns = emu_returns_data(packet.opcode), alive = returns || transfer(fd, data, packet.length, false, NULL);
    if (alive) {
        emu_lock();
        uint32_t outcome = emu_respond(&packet, data);
        /* Under the lock, so that this process cannot take a message and end before it has acknowledged it. */
        alive = transfer(fd, &outcome, sizeof(outcome), true, NULL);
        emu_unlock();
        alive = alive && (outcome != 0 || !returns || transfer(fd, data, packet.length, true, NULL));
    }
    free(data);
    return alive;
}

static void *answer_peer(void *argument) {
    int fd = (int)(intptr_t)argument;
    while (answer_one(fd))
        continue;
    close(fd);
    return NULL;
}

static void *accept_peers(void *listener) {
    for (;;) {
        int fd = accept4((int)(intptr_t)listener, NULL, NULL, SOCK_CLOEXEC);
        if (fd < 0)
            usleep(10000);
        else if (is_own_user(fd))
            emu_start_thread(answer_peer, (void *)(intptr_t)fd);
        else
            close(fd);
    }
    return NULL;
}

doca_error_t emu_fabric_join(uint32_t *host) {
    while (own_host == 0) {
        uint32_t number = 0;
        struct sockaddr_un address;
        EMU_REQUIRE(getrandom(&number, sizeof(number), 0) > 0, OPERATING_SYSTEM, "no random numbers: %m");
        number = (number & HOST_MASK) | 1;
        int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (fd >= 0 && bind(fd, (struct sockaddr *)&address, address_of(number, &address)) == 0 &&
            listen(fd, SOMAXCONN) == 0) {
            own_host = number;
            emu_start_thread(accept_peers, (void *)(intptr_t)fd);
        } else {
            int error = errno;
            close(fd);
            EMU_REQUIRE(error == EADDRINUSE, OPERATING_SYSTEM, "cannot listen for peers: %s", strerror(error));
        }
    }
    EMU_RETURN(host, own_host);
}

/* Takes a connection out of the list, so that no two threads share it while the lock is released. */
static struct connection *take_connection(uint32_t host) {
    FOR_EACH (connection, struct connection, link, &idle_connections) {
        if (connection->host == host) {
            list_remove(&connection->link);
            idle_count--;
            return connection;
        }
    }
    struct connection *connection = emu_alloc(sizeof(*connection));
    *connection = (struct connection){.host = host, .fd = -1};
    return connection;
}

static void drop(struct connection *connection) {
    close(connection->fd);
    free(connection);
}

static void keep(struct connection *connection) {
    list_append(&idle_connections, &connection->link);
    if (++idle_count > MAX_IDLE_CONNECTIONS)
        drop(take_connection(CONTAINER(idle_connections.next, struct connection, link)->host));
}

void emu_fabric_hang_up_unused(void) {
    FOR_EACH (connection, struct connection, link, &idle_connections) {
        if (!emu_is_peer(connection->host))
            drop(take_connection(connection->host));
    }
}

static bool dial(struct connection *connection, struct patience *patience) {
    struct sockaddr_un address;
    struct timeval timeout = {.tv_usec = STALL_MILLISECONDS * 1000};
    int fd = connection->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));
    while (connect(fd, (struct sockaddr *)&address, address_of(connection->host, &address)) != 0) {
        if (!tries_again(patience))
            return false;
    }
    return is_own_user(fd);
}

static uint32_t exchange(uint32_t host, const struct emu_packet *packet, unsigned char *data,
                         struct patience *patience) {
    if (host == own_host)
        return emu_respond(packet, data);
    struct connection *connection = take_connection(host);
    bool returns = emu_returns_data(packet->opcode);
    uint32_t outcome = 0;
    emu_wait_begin();
    bool answered = (connection->fd >= 0 || dial(connection, patience)) &&
                    transfer(connection->fd, (void *)packet, sizeof(*packet), true, patience) &&
                    (returns || transfer(connection->fd, data, packet->length, true, patience)) &&
                    transfer(connection->fd, &outcome, sizeof(outcome), false, patience) &&
                    (outcome != 0 || !returns || transfer(connection->fd, data, packet->length, false, patience));
    emu_wait_end();
    (answered && emu_is_peer(host) ? keep : drop)(connection);
    return answered ? outcome : EMU_SYNDROME_NO_ANSWER;
}

uint32_t emu_fabric_exchange(uint32_t host, const struct emu_packet *packet, unsigned char *data,
                             void (*on_stall)(void)) {
    return exchange(host, packet, data, &(struct patience){.most_stalls = STALLS_PER_PACKET, .on_stall = on_stall});
}

bool emu_fabric_is_stale(uint32_t host, const struct emu_packet *probe) {
    struct patience patience = {.most_stalls = STALLS_PER_PROBE};
    return exchange(host, probe, NULL, &patience) != 0 && patience.stalls < patience.most_stalls;
}

void emu_format_gid(uint32_t host, uint32_t index, uint8_t gid[16]) {
    /* 240.0.0.0/4 is reserved, so no real machine has such an address. */
    static const uint8_t prefixes[EMU_GID_COUNT][16] = {{0xfe, 0x80}, {[10] = 0xff, 0xff, 240}};
    memcpy(gid, prefixes[index], 16);
    for (int i = 0; i < 3; i++)
        gid[15 - i] = (uint8_t)(host >> 8 * i);
}

uint32_t emu_parse_gid(const uint8_t gid[16], uint32_t *host) {
    *host = (uint32_t)gid[13] << 16 | (uint32_t)gid[14] << 8 | gid[15];
    uint32_t index = 0;
    for (uint8_t expected[16]; index < EMU_GID_COUNT; index++) {
        emu_format_gid(*host, index, expected);
        if (memcmp(expected, gid, sizeof(expected)) == 0)
            break;
    }
    return index;
}
