package io.github.doca4j.rdma;

import io.github.doca4j.raw.doca_rdma_h;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** The kinds of DOCA's RDMA tasks. */
@SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
enum TaskKind {
    RECEIVE(
            "doca_rdma_task_receive",
            doca_rdma_h::doca_rdma_task_receive_set_conf,
            doca_rdma_h::doca_rdma_task_receive_as_task),
    SEND("doca_rdma_task_send", doca_rdma_h::doca_rdma_task_send_set_conf, doca_rdma_h::doca_rdma_task_send_as_task),
    SEND_IMMEDIATE(
            "doca_rdma_task_send_imm",
            doca_rdma_h::doca_rdma_task_send_imm_set_conf,
            doca_rdma_h::doca_rdma_task_send_imm_as_task),
    READ("doca_rdma_task_read", doca_rdma_h::doca_rdma_task_read_set_conf, doca_rdma_h::doca_rdma_task_read_as_task),
    WRITE(
            "doca_rdma_task_write",
            doca_rdma_h::doca_rdma_task_write_set_conf,
            doca_rdma_h::doca_rdma_task_write_as_task),
    WRITE_IMMEDIATE(
            "doca_rdma_task_write_imm",
            doca_rdma_h::doca_rdma_task_write_imm_set_conf,
            doca_rdma_h::doca_rdma_task_write_imm_as_task),
    COMPARE_AND_SWAP(
            "doca_rdma_task_atomic_cmp_swp",
            doca_rdma_h::doca_rdma_task_atomic_cmp_swp_set_conf,
            doca_rdma_h::doca_rdma_task_atomic_cmp_swp_as_task),
    FETCH_AND_ADD(
            "doca_rdma_task_atomic_fetch_add",
            doca_rdma_h::doca_rdma_task_atomic_fetch_add_set_conf,
            doca_rdma_h::doca_rdma_task_atomic_fetch_add_as_task);

    interface Configure {
        int apply(MemorySegment rdma, MemorySegment onSuccess, MemorySegment onError, int tasks);
    }

    final String cName;
    final Configure configure;
    final UnaryOperator<MemorySegment> asTask;

    TaskKind(String cName, Configure configure, UnaryOperator<MemorySegment> asTask) {
        this.cName = cName;
        this.configure = configure;
        this.asTask = asTask;
    }

    /** DOCA takes a source from a buffer's data, and puts what arrives behind the data. */
    boolean hasLocalData() {
        return this == SEND || this == SEND_IMMEDIATE || writes();
    }

    boolean writes() {
        return this == WRITE || this == WRITE_IMMEDIATE;
    }

    boolean isAtomic() {
        return this == COMPARE_AND_SWAP || this == FETCH_AND_ADD;
    }

    /** {@return whether its tasks carry an immediate or a number for an atomic operation} */
    boolean hasOperand() {
        return this != RECEIVE && this != SEND && this != READ && this != WRITE;
    }

    String adviceOnFailure() {
        String peer = "The peer may be gone, may not have connected back, or may use another GID.";
        return switch (this) {
            case RECEIVE -> "The message may be longer than the receive's buffer.";
            case SEND, SEND_IMMEDIATE -> peer + " Or its receive is too small, or it posted none in time.";
            default -> peer + " Or its memory is closed, or its context or its memory does not allow this access.";
        };
    }

    String adviceOnTimeout() {
        return switch (this) {
            case RECEIVE ->
                "Check that the peer is alive and sends; a kernel must do so with DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH.";
            case SEND, SEND_IMMEDIATE, WRITE_IMMEDIATE ->
                "Check that the peer has connected back, and has posted a receive.";
            default -> "Check that the peer has connected back, and has posted receives for earlier sends.";
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
