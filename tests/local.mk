include tests/fuzz/local.mk
include tests/fakes/local.mk
include tests/layer/local.mk
EXTRA_DIST += tests/catalogue tests/scenarios

if HAVE_CMOCKA
include tests/unit/core.mk
include tests/unit/floating.mk
include tests/unit/service.mk
endif
