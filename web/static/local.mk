DASHBOARD_SOURCES = \
	web/static/index.html

if HAVE_DYGRAPHS
DASHBOARD_LIBRARIES = $(DYGRAPHS_DIR)/dygraph.min.js $(DYGRAPHS_DIR)/dygraph.min.css
endif

generated/dashboard_files.c: $(DASHBOARD_SOURCES) $(DASHBOARD_LIBRARIES) scripts/embed Makefile
	$(EMBED) dashboard_files \
		$$(for file in $(DASHBOARD_SOURCES); do echo "$${file##*/}=$(srcdir)/$$file"; done) \
		$$(for file in $(DASHBOARD_LIBRARIES); do echo "$${file##*/}=$$file"; done)

CLEANFILES += generated/dashboard_files.c
EXTRA_DIST += $(DASHBOARD_SOURCES)
