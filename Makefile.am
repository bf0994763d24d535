AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(builddir)/src $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
	-Wvla $(EV_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed $(EV_LDFLAGS)
ARFLAGS = cr
LDADD = libevcrawl.a $(DEPS_LIBS)

bin_PROGRAMS = evcrawl
evcrawl_SOURCES = src/cli/main.c

noinst_LIBRARIES = libevcrawl.a
libevcrawl_a_SOURCES =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_DIST = $(embedded) $(schema_parts)
CLEANFILES = $(BUILT_SOURCES)

# Files built into the program. FILE.inc lists the bytes of FILE and a final NUL, to be included
# as the initialiser of an array of unsigned char. The parts of the schema are joined, in order.
embedded =
schema_parts =
BUILT_SOURCES = $(embedded:=.inc) src/store/schema.inc
list_bytes = $(MKDIR_P) $(@D) && { od -An -v -tu1 $^ | sed 's/[0-9][0-9]*/&,/g'; echo 0; } >$@

src/%.inc: src/%
	$(AM_V_GEN)$(list_bytes)

src/store/schema.inc: $(schema_parts)
	$(AM_V_GEN)$(list_bytes)

include src/sources.am
include tests/unit/sources.am
