AC_PREREQ([2.69])
AC_INIT([gpuvet], [0.1.0])
AC_CONFIG_SRCDIR([common/model/run.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_CHECK_PROGS([ANY_CC], [gcc cc clang])
AS_IF([test -z "$CC$ANY_CC"], [AC_MSG_ERROR([a C compiler is missing; install the package gcc])])
AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_SED
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"],
      [AC_MSG_ERROR([pkg-config is missing; install pkg-config (Debian, Ubuntu) or pkgconf-pkg-config (RHEL, Fedora)])])

dnl GPUVET_LACK(WHAT, DEBIAN-PACKAGE, RHEL-PACKAGE): all that is missing is named at once, below.
missing= debian_packages= rhel_packages=
AC_DEFUN([GPUVET_LACK], [missing="$missing
    $1"
  debian_packages="$debian_packages $2" rhel_packages="$rhel_packages $3"])
dnl GPUVET_NEED(PREFIX, MODULE, OLDEST-VERSION, DEBIAN-PACKAGE, RHEL-PACKAGE)
AC_DEFUN([GPUVET_NEED],
         [PKG_CHECK_MODULES([$1], [$2 >= $3], [],
                            [found=$($PKG_CONFIG --modversion $2 2>/dev/null)
                             GPUVET_LACK([$2 $3 or later (found: ${found:-none})], [$4], [$5])])])

AS_IF([${MAKE-make} --version 2>/dev/null | grep 'GNU Make' >/dev/null], [], [GPUVET_LACK([GNU make], [make], [make])])
GPUVET_NEED([OPENCL], [OpenCL], [2.2], [ocl-icd-opencl-dev], [ocl-icd-devel])
GPUVET_NEED([JANSSON], [jansson], [2.13], [libjansson-dev], [jansson-devel])
GPUVET_NEED([SYSTEMD], [libsystemd], [247], [libsystemd-dev], [systemd-devel])
GPUVET_NEED([SQLITE], [sqlite3], [3.34], [libsqlite3-dev], [sqlite-devel])
GPUVET_NEED([ZLIB], [zlib], [1.2.11], [zlib1g-dev], [zlib-devel])
GPUVET_NEED([MICROHTTPD], [libmicrohttpd], [0.9.72], [libmicrohttpd-dev], [libmicrohttpd-devel])
PKG_CHECK_MODULES([INIH], [inih], [], [GPUVET_LACK([inih], [libinih-dev], [inih-devel])])
GPUVET_NEED([CURL], [libcurl], [7.74], [libcurl4-openssl-dev], [libcurl-devel])
GPUVET_NEED([MPFR], [mpfr], [4.1], [libmpfr-dev], [mpfr-devel])

AC_CHECK_FUNC([posix_spawn_file_actions_addclosefrom_np], [],
              [AC_MSG_ERROR([glibc 2.34 or later is needed, as in Debian 12, Ubuntu 22.04 and RHEL 9])])

AC_MSG_CHECKING([for the headers of OpenCL 3.0])
user_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $OPENCL_CFLAGS -DCL_TARGET_OPENCL_VERSION=300"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <CL/cl.h>]], [[return CL_DEVICE_OPENCL_C_FEATURES;]])],
                  [AC_MSG_RESULT([yes])],
                  [AC_MSG_RESULT([no])
                   GPUVET_LACK([the headers of OpenCL 3.0], [opencl-c-headers], [opencl-headers])])
dnl The scenarios plant their faults through a layer. The unit tests do without.
AC_CHECK_HEADER([CL/cl_layer.h], [have_layers=yes], [have_layers=no], [#include <CL/cl.h>])
AM_CONDITIONAL([HAVE_OPENCL_LAYERS], [test "$have_layers" = yes])
CPPFLAGS=$user_CPPFLAGS

AS_IF([test -n "$missing"], [AC_MSG_ERROR([these are missing or too old:$missing
On Debian or Ubuntu:
    apt-get install$debian_packages
On RHEL, with the CRB repository enabled, or on Fedora:
    dnf install$rhel_packages])])

dnl Debian and Ubuntu patch inih so that its limits can be set at run time.
CPPFLAGS="$CPPFLAGS $INIH_CFLAGS"
AC_CHECK_DECL([ini_max_line], [AC_DEFINE([HAVE_INIH_SWITCHES], [1], [Whether inih's limits can be set at run time.])],
              [AC_MSG_WARN([this inih has fixed limits: unless it was built with others, gpuvet will refuse a setting
or a known defect with a line of 200 bytes or more, or with ' ;' inside quotes])], [#include <ini.h>])
CPPFLAGS=$user_CPPFLAGS

AC_ARG_VAR([ESBUILD], [the JavaScript bundler])
AC_CHECK_PROGS([ESBUILD], [esbuild])
AS_IF([test -z "$ESBUILD"],
      [AC_MSG_WARN([esbuild is missing: the dashboard will be served as separate modules, and load more slowly])])
AM_CONDITIONAL([HAVE_ESBUILD], [test -n "$ESBUILD"])

AC_ARG_VAR([SCDOC], [the compiler of manual pages])
AC_CHECK_PROGS([SCDOC], [scdoc])
AS_IF([test -z "$SCDOC"], [AC_MSG_WARN([scdoc is missing: there will be no manual pages])])
dnl The pages include the programs' --help, so a cross build has none.
AM_CONDITIONAL([MANUAL_PAGES], [test -n "$SCDOC" && test "$cross_compiling" != yes])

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
