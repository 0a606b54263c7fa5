# Shared objects built as programs, as the layer is.
check_PROGRAMS += tests/fakes/libnvidia-ml.so.1 tests/fakes/unkillable.so

tests_fakes_libnvidia_ml_so_1_SOURCES = tests/fakes/fake_nvml.c
# Its callers find its functions by name, so there is no header to declare them.
tests_fakes_libnvidia_ml_so_1_CFLAGS = -std=c11 -fPIC $(WARNING_CFLAGS) -Wno-missing-prototypes
tests_fakes_libnvidia_ml_so_1_LDFLAGS = -shared
tests_fakes_libnvidia_ml_so_1_LDADD = -ldl

tests_fakes_unkillable_so_SOURCES = tests/fakes/fake_unkillable.c
tests_fakes_unkillable_so_CFLAGS = -std=c11 -fPIC $(WARNING_CFLAGS)
tests_fakes_unkillable_so_LDFLAGS = -shared

check_PROGRAMS += tests/fakes/run-request
tests_fakes_run_request_SOURCES = tests/fakes/run_request.c
tests_fakes_run_request_LDADD = $(RUNNER_LIBS) $(COMMON_LIBS)

check_PROGRAMS += tests/fakes/clock.so
tests_fakes_clock_so_SOURCES = tests/fakes/fake_clock.c
tests_fakes_clock_so_CFLAGS = -std=c11 -fPIC $(WARNING_CFLAGS)
tests_fakes_clock_so_LDFLAGS = -shared

check_PROGRAMS += tests/fakes/hostname.so
tests_fakes_hostname_so_SOURCES = tests/fakes/hostname.c
tests_fakes_hostname_so_CFLAGS = -std=c11 -fPIC $(WARNING_CFLAGS)
tests_fakes_hostname_so_LDFLAGS = -shared

check_PROGRAMS += tests/fakes/slow_disk.so
tests_fakes_slow_disk_so_SOURCES = tests/fakes/fake_slow_disk.c
tests_fakes_slow_disk_so_CFLAGS = -std=c11 -fPIC $(WARNING_CFLAGS)
tests_fakes_slow_disk_so_LDFLAGS = -shared
