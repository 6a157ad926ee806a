/* A group refers to its members, so it goes before them. */
#include "dpa.h"

doca_error_t doca_dpa_thread_group_create(struct doca_dpa *dpa, unsigned int num_threads, struct doca_dpa_tg **tg) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_NOT_NULL(tg);
    EMU_REQUIRE(num_threads >= 1 && num_threads <= EMU_MAX_THREADS_PER_LAUNCH, INVALID_VALUE,
                "a group has 1 to %d threads", EMU_MAX_THREADS_PER_LAUNCH);
    *tg = emu_object_new(EMU_THREAD_GROUP, sizeof(**tg) + num_threads * sizeof(*(*tg)->members));
    emu_need(*tg, (*tg)->dpa = dpa);
    (*tg)->size = num_threads;
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_thread_group_destroy(struct doca_dpa_tg *tg) {
    EMU_CALL(tg, EMU_THREAD_GROUP);
    for (unsigned rank = 0; rank < tg->size; rank++)
        if (tg->members[rank])
            tg->members[rank]->group = NULL;
    return emu_object_destroy(tg);
}

doca_error_t doca_dpa_thread_group_get_num_threads(struct doca_dpa_tg *tg, unsigned int *num_threads) {
    EMU_CALL(tg, EMU_THREAD_GROUP);
    EMU_RETURN(num_threads, tg->size);
}

doca_error_t doca_dpa_thread_group_set_thread(struct doca_dpa_tg *tg, struct doca_dpa_thread *thread,
                                              unsigned int rank) {
    EMU_CALL(tg, EMU_THREAD_GROUP);
    EMU_LIVE(thread, EMU_THREAD);
    SAME_CONTEXT(tg, thread);
    EMU_NOT_STARTED(tg);
    EMU_NOT_STARTED(thread);
    EMU_REQUIRE(rank < tg->size && tg->members[rank] == NULL, INVALID_VALUE, "rank %u is taken or out of range", rank);
    EMU_REQUIRE(thread->group == NULL, BAD_STATE, "the thread is in a group already");
    emu_need(tg, tg->members[rank] = thread);
    thread->group = tg;
    thread->rank = rank;
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_thread_group_start(struct doca_dpa_tg *tg) {
    EMU_CALL(tg, EMU_THREAD_GROUP);
    EMU_NOT_STARTED(tg);
    for (unsigned rank = 0; rank < tg->size; rank++)
        EMU_REQUIRE(tg->members[rank] && tg->members[rank]->started, BAD_STATE, "rank %u has no started thread", rank);
    tg->started = true;
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_thread_group_stop(struct doca_dpa_tg *tg) {
    EMU_CALL(tg, EMU_THREAD_GROUP);
    EMU_STARTED(tg);
    tg->started = false;
    return DOCA_SUCCESS;
}
