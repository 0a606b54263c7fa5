include tests/parsers/local.mk
include tests/fakes/local.mk
if HAVE_OPENCL_LAYERS
include tests/layer/local.mk
endif

if HAVE_CMOCKA
include tests/unit/core.mk
include tests/unit/worker.mk
include tests/unit/service.mk
endif
