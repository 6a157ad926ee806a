/* The native methods of Jni.java. Pointers travel as longs and results as return values, which is JNI at its fastest.
 */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include <doca_dpa.h>
#include <doca_sync_event.h>
#include <jni.h>

#define METHOD(type, name, ...)                                                                                        \
    JNIEXPORT type JNICALL Java_io_github_doca4j_bench_Jni_##name(JNIEnv *env, jclass owner, __VA_ARGS__)

static void check(JNIEnv *env, doca_error_t status) {
    if (__builtin_expect(status != DOCA_SUCCESS, 0))
        (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalStateException"), "DOCA refused the call");
}

METHOD(jlong, bareRpc, jlong dpa, jlong function, jlong first, jlong second, jint third) {
    uint64_t result;
    doca_dpa_rpc((struct doca_dpa *)dpa, (doca_dpa_func_t *)function, &result, first, second, third);
    return (jlong)result;
}

METHOD(jlong, rpc, jlong dpa, jlong function, jlong first, jlong second, jint third) {
    uint64_t result;
    check(env, doca_dpa_rpc((struct doca_dpa *)dpa, (doca_dpa_func_t *)function, &result, first, second, third));
    return (jlong)result;
}

METHOD(void, launch, jlong dpa, jlong event, jint threads, jlong function, jlong first, jlong second, jint third) {
    check(env, doca_dpa_kernel_launch_update_set((struct doca_dpa *)dpa, NULL, 0, (struct doca_sync_event *)event, 1,
                                                 (unsigned)threads, (doca_dpa_func_t *)function, first, second, third));
}
