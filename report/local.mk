noinst_LIBRARIES += libreport.a
libreport_a_SOURCES = \
	report/anonymous.c report/anonymous.h \
	report/c_case.c report/c_case.h \
	report/c_data.c report/c_data.h \
	report/c_memory.c report/c_memory.h \
	report/c_text.c report/c_text.h \
	report/card_report.c \
	report/check_file_writer.c \
	report/markdown.c \
	report/markdown_parts.c report/markdown_parts.h \
	report/markdown_text.c report/markdown_text.h \
	report/plot.c report/plot.h \
	report/qualification_page.c \
	report/report.h \
	report/reproducer.c \
	report/template.c report/template.h
nodist_libreport_a_SOURCES = generated/report_templates.c
REPORT_LIBS = libreport.a

REPORT_TEMPLATES = \
	report/templates/card.md.in \
	report/templates/qualification.html.in \
	report/templates/report.md.in \
	report/templates/reproducer.c.in
EXTRA_DIST += $(REPORT_TEMPLATES)
CLEANFILES += generated/report_templates.c
generated/report_templates.c: $(REPORT_TEMPLATES) scripts/embed Makefile
	$(EMBED) report_templates $(foreach file,$(REPORT_TEMPLATES),$(notdir $(file))=$(srcdir)/$(file))

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/shrink_test tests/unit/report_test
TESTS += tests/unit/shrink_test tests/unit/report_test
tests_unit_shrink_test_LDADD = $(CHECK_LIBS) $(CMOCKA_LIBS)
tests_unit_report_test_LDADD = $(REPORT_LIBS) $(COMMON_LIBS) $(CMOCKA_LIBS)
endif
