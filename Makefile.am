WARNING_CFLAGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
	$(WERROR_CFLAGS)
AM_CPPFLAGS = -include config.h -I$(srcdir) -DCL_TARGET_OPENCL_VERSION=300 -DCL_USE_DEPRECATED_OPENCL_1_2_APIS \
	-DBINDIR='"$(bindir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"' -DSYSCONFDIR='"$(sysconfdir)"' \
	-DLOCALSTATEDIR='"$(localstatedir)"' \
	$(OPENCL_CFLAGS) $(JANSSON_CFLAGS) $(SYSTEMD_CFLAGS) $(SQLITE_CFLAGS) $(MICROHTTPD_CFLAGS) \
	$(ZLIB_CFLAGS) $(INIH_CFLAGS) $(CURL_CFLAGS) $(MPFR_CFLAGS) $(CMOCKA_CFLAGS)
# Expected values must not depend on whether the host's compiler fuses a*b+c.
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off $(WARNING_CFLAGS) $(SANITIZER_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

# usage: $(EMBED) SYMBOL NAME=FILE...
EMBED = $(AM_V_GEN)$(MKDIR_P) generated && $(SHELL) $(srcdir)/scripts/embed $@

bin_PROGRAMS =
pkglibexec_PROGRAMS =
noinst_LIBRARIES =
check_PROGRAMS =
check_DATA =
TESTS =
CLEANFILES =
EXTRA_DIST = .clang-format .clang-tidy autogen.sh bench contrib docs eslint.config.js package-lock.json \
	package.json scripts tests tsconfig.json
dist_doc_DATA = CHANGELOG.md CONTRIBUTING.md README.md

include common/local.mk
include settings/local.mk
include runner/local.mk
include kernels/local.mk
include report/local.mk
include db/local.mk
include web/local.mk
include web/static/local.mk
include daemon/local.mk
include cli/local.mk
include contrib/local.mk
include bench/history.d/local.mk
include systemd/local.mk
include man/local.mk
include completion/local.mk
include debian/local.mk
include tests/local.mk

# Paths are compiled in, so a new prefix must rebuild the file that holds them.
common/util/paths.$(OBJEXT): Makefile

# These go beside the README under their own paths, so that its links work. Scripts have their own place.
installed_docs = $(shell cd $(srcdir) && find docs contrib ! -type d ! -name local.mk ! -name '*~' ! -name entrypoint \
	! -path 'contrib/slurm/*')

install-data-hook:
	for file in $(installed_docs); do \
		$(MKDIR_P) '$(DESTDIR)$(docdir)'/"$${file%/*}" || exit; \
		$(INSTALL_DATA) "$(srcdir)/$$file" '$(DESTDIR)$(docdir)'/"$$file" || exit; \
	done

uninstall-hook:
	for file in $(installed_docs); do rm -f '$(DESTDIR)$(docdir)'/"$$file"; done

# A folder in EXTRA_DIST comes whole, with what has been built in it.
dist-hook:
	chmod -R u+w $(distdir)
	cd $(distdir) && rm -f $(check_PROGRAMS) $(EXTRA_PROGRAMS) $(TEST_LOGS) $(TEST_LOGS:.log=.trs)
	find $(distdir) \( -name .deps -o -name .dirstamp -o -name '*.$(OBJEXT)' -o -name '*~' \) -prune -exec rm -rf {} +
