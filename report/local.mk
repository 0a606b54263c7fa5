noinst_LIBRARIES += libreport.a
libreport_a_SOURCES = report/report.c report/report.h
REPORT_LIBS = libreport.a
