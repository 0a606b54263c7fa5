gpuvet_SOURCES += cli/health_command.c
libweb_a_SOURCES += \
	web/exposition.c web/exposition.h \
	web/metrics.c web/metrics.h \
	web/status_metrics.c web/status_metrics.h
libdaemon_a_SOURCES += \
	daemon/device_status.c daemon/device_status.h \
	daemon/health.c daemon/health.h \
	daemon/heap.c daemon/heap.h \
	daemon/passes.c daemon/passes.h \
	daemon/scorecard.c daemon/scorecard.h

# slurm.conf names these, so they stand outside the documentation, which a system may leave out.
slurmdir = $(pkgdatadir)/slurm
dist_slurm_SCRIPTS = contrib/slurm/epilog contrib/slurm/health-check contrib/slurm/prolog
dist_slurm_DATA = contrib/slurm/common.sh contrib/slurm/slurm.conf.example

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/health_test
TESTS += tests/unit/health_test
tests_unit_health_test_LDADD = $(SERVICE_TEST_LIBS)
endif

check_PROGRAMS += tests/fakes/hostname.so
tests_fakes_hostname_so_SOURCES = tests/fakes/hostname.c
tests_fakes_hostname_so_CFLAGS = -std=c11 -fPIC $(WARNING_CFLAGS)
tests_fakes_hostname_so_LDFLAGS = -shared
