if HAVE_CMOCKA
include tests/unit/core.mk
include tests/unit/service.mk
endif
