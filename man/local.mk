if CAN_RUN_PROGRAMS
nodist_man_MANS = man/gpuvet.1 man/gpuvetd.1 man/gpuvet.ini.5
endif

MAN_TOOLS = man/generate man/help.awk man/roff.awk man/settings.awk
MAKE_PAGE = $(AM_V_GEN)$(MKDIR_P) man && AWK='$(AWK)' $(SHELL) $(srcdir)/man/generate $(@F) . >$@.raw && \
	$(SED) -e 's|@VERSION[@]|$(VERSION)|g' -e 's|@sysconfdir[@]|$(sysconfdir)|g' -e 's|@docdir[@]|$(docdir)|g' \
		$@.raw >$@.tmp && rm $@.raw && mv $@.tmp $@

man/gpuvet.1: man/gpuvet.1.in gpuvet$(EXEEXT) $(MAN_TOOLS) Makefile
	$(MAKE_PAGE)
man/gpuvetd.1: man/gpuvetd.1.in gpuvetd$(EXEEXT) $(MAN_TOOLS) Makefile
	$(MAKE_PAGE)
man/gpuvet.ini.5: man/gpuvet.ini.5.in settings/gpuvet.ini $(MAN_TOOLS) Makefile
	$(MAKE_PAGE)

CLEANFILES += man/gpuvet.1 man/gpuvetd.1 man/gpuvet.ini.5
EXTRA_DIST += $(MAN_TOOLS) man/gpuvet.1.in man/gpuvetd.1.in man/gpuvet.ini.5.in
