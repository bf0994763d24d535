AC_PREREQ([2.69])
AC_INIT([evcrawl], [0.2.0])
AC_CONFIG_AUX_DIR([.aux])
AC_CONFIG_SRCDIR([src/cli/main.c])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

dnl EV_NEED(pkg-config module, Debian package). Every missing one is named in a single error.
AC_DEFUN([EV_NEED],
  [PKG_CHECK_EXISTS([$1], [modules="$modules $1"], [missing="$missing
  $1 (Debian: $2)"])])

modules=
missing=
EV_NEED([glib-2.0 >= 2.74], [libglib2.0-dev])
EV_NEED([libxxhash >= 0.8], [libxxhash-dev])
EV_NEED([gumbo], [libgumbo-dev])
EV_NEED([icu-uc], [libicu-dev])
EV_NEED([libpsl], [libpsl-dev])
EV_NEED([expat], [libexpat1-dev])
EV_NEED([zlib], [zlib1g-dev])
EV_NEED([libdeflate >= 1.14], [libdeflate-dev])
EV_NEED([openssl >= 3.0], [libssl-dev])
EV_NEED([libbrotlidec], [libbrotli-dev])
EV_NEED([libzstd >= 1.4], [libzstd-dev])
EV_NEED([sqlite3 >= 3.40], [libsqlite3-dev])
EV_NEED([libcurl >= 7.88], [libcurl4-openssl-dev])
EV_NEED([libevent_core >= 2.1], [libevent-dev])
EV_NEED([libevent_extra >= 2.1], [libevent-dev])
EV_NEED([libcares], [libc-ares-dev])
EV_NEED([hiredis >= 0.14], [libhiredis-dev])
EV_NEED([libarchive >= 3.4], [libarchive-dev])
EV_NEED([jansson], [libjansson-dev])
AC_CHECK_LIB([csv], [csv_init], [], [missing="$missing
  libcsv (Debian: libcsv-dev)"])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these libraries are missing:$missing])])
PKG_CHECK_MODULES([DEPS], [$modules])
AC_SEARCH_LIBS([log], [m])
saved_LIBS=$LIBS
LIBS="$DEPS_LIBS $LIBS"
AC_CHECK_FUNCS([XXH3_64bits_dispatch])
LIBS=$saved_LIBS

dnl As system headers, the libraries' own code is exempt from our warnings.
DEPS_CFLAGS=`echo " $DEPS_CFLAGS" | sed 's/ -I/ -isystem /g'`

dnl EV_TRY_FLAG(variable, flag) appends the flag if the compiler and the linker take it.
AC_DEFUN([EV_TRY_FLAG],
  [AC_MSG_CHECKING([whether $CC accepts $2])
   saved_CFLAGS=$CFLAGS
   CFLAGS="$CFLAGS -Werror $2"
   AC_LINK_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])],
     [$1="$$1 $2"; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
   CFLAGS=$saved_CFLAGS])

AC_ARG_ENABLE([hardening],
  [AS_HELP_STRING([--disable-hardening], [leave out stack protection, fortification and RELRO])])
AS_IF([test "$enable_hardening" != no], [
  EV_TRY_FLAG([EV_CFLAGS], [-fstack-protector-strong])
  EV_TRY_FLAG([EV_CFLAGS], [-fstack-clash-protection])
  EV_TRY_FLAG([EV_CFLAGS], [-fcf-protection])
  EV_TRY_FLAG([EV_CFLAGS], [-fPIE])
  EV_CFLAGS="$EV_CFLAGS -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2"
  EV_LDFLAGS="-pie -Wl,-z,relro,-z,now"])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [EV_CFLAGS="$EV_CFLAGS -Werror"])

AC_SUBST([EV_CFLAGS])
AC_SUBST([EV_LDFLAGS])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
