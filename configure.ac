AC_PREREQ([2.69])
AC_INIT([gpuvet], [0.1.0])
AC_CONFIG_SRCDIR([common/run.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_SED
PKG_PROG_PKG_CONFIG

dnl GPUVET_NEED(PREFIX, MODULE, DEBIAN-PACKAGE): all that is missing is named at once, below.
missing=
AC_DEFUN([GPUVET_NEED], [PKG_CHECK_MODULES([$1], [$2], [], [missing="$missing $3"])])
GPUVET_NEED([OPENCL], [OpenCL], [ocl-icd-opencl-dev])
GPUVET_NEED([JANSSON], [jansson >= 2.13], [libjansson-dev])
GPUVET_NEED([SYSTEMD], [libsystemd >= 249], [libsystemd-dev])
GPUVET_NEED([SQLITE], [sqlite3 >= 3.34], [libsqlite3-dev])
GPUVET_NEED([ZLIB], [zlib], [zlib1g-dev])
GPUVET_NEED([MICROHTTPD], [libmicrohttpd >= 0.9.72], [libmicrohttpd-dev])
GPUVET_NEED([INIH], [inih], [libinih-dev])
GPUVET_NEED([CURL], [libcurl], [libcurl4-openssl-dev])
GPUVET_NEED([MPFR], [mpfr >= 4.2], [libmpfr-dev])
AS_IF([test -n "$missing"],
      [AC_MSG_ERROR([libraries are missing or too old; on Debian or Ubuntu: apt-get install$missing])])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_ARG_WITH([dygraphs],
            [AS_HELP_STRING([--with-dygraphs=DIR],
                            [folder of dygraph.min.js, for the dashboard's charts
                             @<:@/usr/share/javascript/dygraphs, if it is there@:>@])],
            [], [with_dygraphs=auto])
AS_CASE([$with_dygraphs], [auto|yes], [DYGRAPHS_DIR=/usr/share/javascript/dygraphs], [DYGRAPHS_DIR=$with_dygraphs])
AS_IF([test "$with_dygraphs" = no], [DYGRAPHS_DIR=],
      [test -f "$DYGRAPHS_DIR/dygraph.min.js"], [],
      [test "$with_dygraphs" = auto],
      [DYGRAPHS_DIR=
       AC_MSG_WARN([dygraphs (libjs-dygraphs) is missing: the dashboard will have no charts])],
      [AC_MSG_ERROR([$DYGRAPHS_DIR/dygraph.min.js is missing; install libjs-dygraphs or name its folder])])
AC_SUBST([DYGRAPHS_DIR])
AM_CONDITIONAL([HAVE_DYGRAPHS], [test -n "$DYGRAPHS_DIR"])

AC_ARG_WITH([systemdsystemunitdir],
            [AS_HELP_STRING([--with-systemdsystemunitdir=DIR], [folder for the unit @<:@PREFIX/lib/systemd/system@:>@])],
            [systemdsystemunitdir=$withval], [systemdsystemunitdir='${prefix}/lib/systemd/system'])
AC_SUBST([systemdsystemunitdir])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR_CFLAGS=-Werror])
AC_SUBST([WERROR_CFLAGS])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [SANITIZER_CFLAGS='-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer'])
AC_SUBST([SANITIZER_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
