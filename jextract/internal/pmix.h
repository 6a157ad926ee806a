/* What a job needs of PMIx's client, as libpmix.so.2 lays it out. .ci/cluster compares it with the installed header. */
#ifndef DOCA4J_PMIX_H_
#define DOCA4J_PMIX_H_

#define PMIX_RANK_WILDCARD 0xfffffffe
#define PMIX_GLOBAL 3

/* The types of values. */
#define PMIX_BOOL 1
#define PMIX_INT 6
#define PMIX_UINT32 14
#define PMIX_PROC 22
#define PMIX_BYTE_OBJECT 27

#define PMIX_JOB_SIZE "pmix.job.size"
#define PMIX_COLLECT_DATA "pmix.collect"
#define PMIX_IMMEDIATE "pmix.immediate"
#define PMIX_TIMEOUT "pmix.timeout"
#define PMIX_EVENT_AFFECTED_PROC "pmix.evproc"

/* Statuses, where 0 is success. Events are statuses too. */
#define PMIX_OPERATION_SUCCEEDED (-157)
#define PMIX_EVENT_ACTION_COMPLETE (-334)
#define PMIX_ERR_PROC_ABORTED (-7)
#define PMIX_ERR_PROC_REQUESTED_ABORT (-8)
#define PMIX_ERR_TIMEOUT (-24)
#define PMIX_ERR_INVALID_ARG (-33)
#define PMIX_ERR_UNREACH (-25)
#define PMIX_ERR_LOST_CONNECTION (-61)
#define PMIX_ERR_LOST_CONNECTION_TO_SERVER (-101)
#define PMIX_ERR_JOB_ABORTED (-182)
#define PMIX_ERR_PROC_TERM_WO_SYNC (-200)
#define PMIX_ERR_PROC_ABORTED_BY_SIG (-402)

struct pmix_proc {
    char nspace[256];
    unsigned rank;
};

struct pmix_byte_object {
    char *bytes;
    unsigned long size;
};

union pmix_data {
    _Bool flag;
    int integer;
    unsigned uint32;
    struct pmix_proc *proc;
    struct pmix_byte_object bo;
    void *largest_member[3];
};

struct pmix_value {
    unsigned short type;
    union pmix_data data;
};

struct pmix_info {
    char key[512];
    unsigned flags;
    struct pmix_value value;
};

typedef void (*pmix_op_cbfunc_t)(int status, void *context);
typedef void (*pmix_event_notification_cbfunc_fn_t)(int status, struct pmix_info *results, unsigned long result_count,
                                                    void *release, void *release_context, void *context);
typedef void (*pmix_notification_fn_t)(unsigned long handler, int status, const struct pmix_proc *source,
                                       struct pmix_info *details, unsigned long detail_count, struct pmix_info *results,
                                       unsigned long result_count, void *done, void *context);

int PMIx_Init(struct pmix_proc *self, struct pmix_info *options, unsigned long option_count);
int PMIx_Finalize(const struct pmix_info *options, unsigned long option_count);
int PMIx_Abort(int exit_status, const char *message, struct pmix_proc *procs, unsigned long proc_count);
int PMIx_Put(unsigned char scope, const char *key, struct pmix_value *value);
int PMIx_Commit(void);
int PMIx_Fence_nb(const struct pmix_proc *procs, unsigned long proc_count, const struct pmix_info *options,
                  unsigned long option_count, pmix_op_cbfunc_t done, void *context);
int PMIx_Get(const struct pmix_proc *proc, const char *key, const struct pmix_info *options, unsigned long option_count,
             struct pmix_value **value);
int PMIx_Register_event_handler(int *events, unsigned long event_count, struct pmix_info *options,
                                unsigned long option_count, pmix_notification_fn_t handler, void *done, void *context);
const char *PMIx_Error_string(int status);
const char *PMIx_Get_version(void);

/* For what PMIx_Get returns. Before PMIx 4.2, only macros release it. */
void free(void *memory);

#endif
