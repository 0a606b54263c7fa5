#include "runner/run/environment.h"

#include <stdlib.h>

/* Whole names and no prefixes, so that no secret gets into a record. docs/ci.md lists them too. */
#define NAMES                                                                                                \
    "POCL_DEVICES POCL_WORK_GROUP_METHOD POCL_WORK_GROUP_SPECIALIZATION POCL_EXTRA_BUILD_FLAGS "             \
    "POCL_KERNEL_CACHE POCL_KERNELLIB_NAME POCL_LLVM_CPU_NAME POCL_MAX_WORK_GROUP_SIZE "                     \
    "POCL_MAX_PTHREAD_COUNT POCL_CPU_MAX_CU_COUNT RUSTICL_ENABLE RUSTICL_FEATURES RUSTICL_DEBUG "            \
    "RUSTICL_CL_VERSION RUSTICL_DEVICE_TYPE LP_CL LP_NATIVE_VECTOR_WIDTH GALLIVM_PERF NIR_DEBUG "            \
    "AMD_DEBUG ACO_DEBUG INTEL_DEBUG MESA_SHADER_CACHE_DISABLE CUDA_VISIBLE_DEVICES "                        \
    "CUDA_CACHE_DISABLE CUDA_FORCE_PTX_JIT GPU_DEVICE_ORDINAL ROCR_VISIBLE_DEVICES "                         \
    "HSA_OVERRIDE_GFX_VERSION HSA_XNACK HSA_ENABLE_SDMA AMD_OCL_BUILD_OPTIONS "                              \
    "AMD_OCL_BUILD_OPTIONS_APPEND NEOReadDebugKeys OverrideDefaultFP64Settings "                             \
    "IGC_EnableDPEmulation ZE_AFFINITY_MASK CL_CONFIG_CPU_TARGET_ARCH CL_CONFIG_USE_VECTORIZER "             \
    "OCLGRIND_BUILD_OPTIONS"

json_t *environment_of_drivers(void) {
    TextList names = {0};
    text_list_split(&names, NAMES, " ");
    json_t *set = json_object();
    for (size_t i = 0; i < names.count; i++)
        if (getenv(names.items[i]))
            json_object_set_new(set, names.items[i], json_text(getenv(names.items[i])));
    text_list_clear(&names);
    return set;
}
