if MANUAL_PAGES
nodist_man_MANS = man/gpuvet.1 man/gpuvetd.1 man/gpuvet.ini.5
endif

MAKE_PAGE = $(AM_V_GEN)$(MKDIR_P) man && SCDOC='$(SCDOC)' $(SHELL) $(srcdir)/man/generate $(@F) . >$@.raw && \
	$(SED) -e 's|@VERSION[@]|$(VERSION)|g' -e 's|@sysconfdir[@]|$(sysconfdir)|g' -e 's|@docdir[@]|$(docdir)|g' \
		$@.raw >$@.tmp && rm $@.raw && mv $@.tmp $@

man/gpuvet.1: man/gpuvet.1.scd gpuvet$(EXEEXT) man/generate Makefile
	$(MAKE_PAGE)
man/gpuvetd.1: man/gpuvetd.1.scd gpuvetd$(EXEEXT) man/generate Makefile
	$(MAKE_PAGE)
man/gpuvet.ini.5: man/gpuvet.ini.5.scd settings/gpuvet.ini man/generate Makefile
	$(MAKE_PAGE)

CLEANFILES += man/gpuvet.1 man/gpuvetd.1 man/gpuvet.ini.5
EXTRA_DIST += man/generate man/gpuvet.1.scd man/gpuvetd.1.scd man/gpuvet.ini.5.scd
