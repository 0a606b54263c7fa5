dashboard_modules = $(wildcard $(srcdir)/web/static/*.js $(srcdir)/web/static/*/*.js)

# Later ones override earlier ones.
dashboard_styles = \
	web/static/styles/theme.css \
	web/static/styles/frame.css \
	web/static/styles/widgets.css \
	web/static/styles/rig.css \
	web/static/styles/history.css \
	web/static/styles/evidence.css

dashboard_files = $(srcdir)/web/static/index.html $(srcdir)/web/static/icon.svg generated/app.css
if HAVE_DYGRAPHS
dashboard_files += $(DYGRAPHS_DIR)/dygraph.min.js
endif

# A browser takes longer to ask for three dozen modules than to draw any view, so they are bundled where possible.
if HAVE_ESBUILD
dashboard_files += generated/app.js
else
dashboard_files += $(dashboard_modules)
endif

# From the modules' folder, because the bundle's comments hold their paths.
generated/app.js: $(dashboard_modules)
	$(AM_V_GEN)$(MKDIR_P) generated && \
		(cd $(srcdir)/web/static && $(ESBUILD) app.js --bundle --format=esm --log-level=warning) >$@.tmp && mv $@.tmp $@

generated/app.css: $(dashboard_styles) Makefile
	$(AM_V_GEN)$(MKDIR_P) generated && (cd $(srcdir) && cat $(dashboard_styles)) >$@.tmp && mv $@.tmp $@

# Each is served under its path within web/static, or else under its bare name.
dashboard_name = $(if $(filter $(srcdir)/web/static/%,$1),$(1:$(srcdir)/web/static/%=%),$(notdir $1))
generated/dashboard_files.c: $(dashboard_files) scripts/embed Makefile
	$(EMBED) dashboard_files $(foreach file,$(dashboard_files),$(call dashboard_name,$(file))=$(file))

CLEANFILES += generated/app.js generated/app.css generated/dashboard_files.c
EXTRA_DIST += $(dashboard_modules) $(dashboard_styles) \
	web/static/icon.svg web/static/index.html web/static/types.d.ts
