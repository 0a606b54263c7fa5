dashboard_own_files = \
	web/static/api.js \
	web/static/app.js \
	web/static/chart.js \
	web/static/device_view.js \
	web/static/dom.js \
	web/static/format.js \
	web/static/icon.svg \
	web/static/incidents.js \
	web/static/index.html \
	web/static/layout.css \
	web/static/overview.js \
	web/static/results.js \
	web/static/routes.js \
	web/static/run_view.js \
	web/static/runs.js \
	web/static/schedule.js \
	web/static/theme.css \
	web/static/widgets.js

if HAVE_DYGRAPHS
dashboard_chart_files = $(DYGRAPHS_DIR)/dygraph.min.js $(DYGRAPHS_DIR)/dygraph.min.css
endif

generated/dashboard_files.c: $(dashboard_own_files) $(dashboard_chart_files) scripts/embed Makefile
	$(EMBED) dashboard_files \
		$$(for file in $(dashboard_own_files); do echo "$${file##*/}=$(srcdir)/$$file"; done) \
		$$(for file in $(dashboard_chart_files); do echo "$${file##*/}=$$file"; done)

CLEANFILES += generated/dashboard_files.c
EXTRA_DIST += $(dashboard_own_files) web/static/types.d.ts
