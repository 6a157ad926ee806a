/* The stand-in for a CUDA kernel that works on a channel. */
#include <doca4j_emu.h>

#include "core/process/region.h"
#include "gpi.h"

static doca_error_t find_channel(uint64_t handle, struct doca_gpi_channel **channel) {
    *channel = emu_find_handle(handle);
    EMU_REQUIRE(*channel && (*channel)->object.kind == EMU_GPI_CHANNEL, INVALID_VALUE,
                "the GPU handle is stale, or was not exported");
    return DOCA_SUCCESS;
}

/* Finds the key and address of a range in a bind: the local memory, or that of an endpoint. */
static doca_error_t locate(const struct doca_gpi_domain *domain, uint64_t id, const uint32_t *endpoint, uint64_t offset,
                           struct emu_segment *range) {
    const struct bind *bind = id < domain->settings.num_binds ? &domain->binds[id] : NULL;
    const struct doca_mmap *mmap = bind == NULL || bind->local == NULL ? NULL
                                   : endpoint                          ? bind->remote[*endpoint]
                                                                       : bind->local;
    const char *side = endpoint ? "remote" : "local";
    EMU_REQUIRE(mmap != NULL, INVALID_VALUE, "bind %lu has no %s memory", id, side);
    EMU_REQUIRE(offset <= mmap->length && range->length <= mmap->length - offset, INVALID_VALUE,
                "%u bytes at offset %lu are outside the %s bind of %zu bytes", range->length, offset, side,
                mmap->length);
    range->key = emu_region_key(mmap);
    range->address = mmap->address + offset;
    return DOCA_SUCCESS;
}

int doca4j_emu_gpu_post(uint64_t handle, int operation, uint32_t endpoint, uint64_t local_bind, uint64_t local_offset,
                        uint64_t remote_bind, uint64_t remote_offset, uint32_t size, int counter, int signal,
                        uint64_t signal_amount) {
    EMU_CALL(NULL, EMU_NOTHING);
    struct doca_gpi_channel *channel;
    EMU_TRY(find_channel(handle, &channel));
    REQUIRE_ENDPOINT(channel->domain, endpoint);
    struct emu_endpoint *own = &channel->endpoints[endpoint].endpoint;
    EMU_REQUIRE(own->state != EMU_INIT, NOT_CONNECTED, "endpoint %u is not connected", endpoint);
    EMU_REQUIRE((uint64_t)counter + 1 <= channel->settings.num_counters, INVALID_VALUE, "the channel has %lu counters",
                channel->settings.num_counters);
    struct emu_work work = {.opcode = EMU_OP_NOTHING};
    if (operation == DOCA4J_EMU_GPU_PUT || operation == DOCA4J_EMU_GPU_GET) {
        struct emu_segment local = {.length = size}, remote = {.length = size};
        EMU_TRY(locate(channel->domain, local_bind, NULL, local_offset, &local));
        EMU_TRY(locate(channel->domain, remote_bind, &endpoint, remote_offset, &remote));
        work = (struct emu_work){
            .opcode = operation == DOCA4J_EMU_GPU_PUT ? EMU_OP_WRITE : EMU_OP_READ,
            .remote_key = remote.key,
            .remote_address = remote.address,
            .segment_count = 1,
            .segments = {local},
        };
    }
    if (channel->pending == channel->settings.gpu_wqe_num)
        return emu_answer(DOCA_ERROR_AGAIN);
    struct emu_send *send = emu_endpoint_post(own, &work);
    send->counter = (uint64_t)counter + 1;
    send->signal = (uint64_t)signal + 1;
    send->signal_amount = signal_amount;
    channel->pending++;
    emu_endpoint_flush(own);
    return DOCA_SUCCESS;
}

int doca4j_emu_gpu_read(uint64_t handle, int what, uint32_t index, uint64_t *value) {
    EMU_CALL(NULL, EMU_NOTHING);
    struct doca_gpi_channel *channel;
    EMU_TRY(find_channel(handle, &channel));
    if (what == DOCA4J_EMU_GPU_READ_SIGNAL) {
        EMU_REQUIRE(index < channel->settings.num_signals, INVALID_VALUE, "the channel has %lu signals",
                    channel->settings.num_signals);
        EMU_RETURN(value, channel->signals[index]);
    }
    EMU_REQUIRE(channel->syndrome == 0, IO_FAILED, "%s", emu_syndrome_text(channel->syndrome));
    if (what == DOCA4J_EMU_GPU_READ_PENDING)
        EMU_RETURN(value, channel->pending);
    EMU_REQUIRE(index < channel->settings.num_counters, INVALID_VALUE, "the channel has %lu counters",
                channel->settings.num_counters);
    EMU_RETURN(value, channel->counters[index]);
}
