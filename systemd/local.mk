libdaemon_a_SOURCES += common/util/log_lines.c common/util/log_lines.h

sysusersdir = $(prefix)/lib/sysusers.d
dist_sysusers_DATA = systemd/gpuvet.conf
nodist_systemdsystemunit_DATA = systemd/gpuvet.service

systemd/gpuvet.service: systemd/gpuvet.service.in Makefile
	$(AM_V_GEN)$(MKDIR_P) systemd && \
		$(SED) 's|@bindir[@]|$(bindir)|g' $(srcdir)/systemd/gpuvet.service.in >$@.tmp && mv $@.tmp $@

CLEANFILES += systemd/gpuvet.service
EXTRA_DIST += systemd/gpuvet.service.in
