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
EXTRA_PROGRAMS =
EXTRA_DIST = $(embedded) $(schema_parts) $(script_parts) $(man_MANS:=.in) contrib tests \
	.black.toml .clang-format .clang-tidy .flake8 .mypy.ini src/.clang-tidy src/README
CLEANFILES = $(EXTRA_PROGRAMS) $(BUILT_SOURCES) $(man_MANS) $(completion_DATA) compile_flags.txt

# Files built into the program. FILE.inc lists the bytes of FILE and a final NUL, to be included
# as the initialiser of an array of unsigned char. The parts of the schema are joined, in order,
# and so are those of the browser's script.
embedded =
schema_parts =
script_parts =
BUILT_SOURCES = $(embedded:=.inc) src/store/schema.inc src/format/browser/assets/script.inc
list_bytes = $(MKDIR_P) $(@D) && { od -An -v -tu1 $^ | sed 's/[0-9][0-9]*/&,/g'; echo 0; } >$@

src/%.inc: src/%
	$(AM_V_GEN)$(list_bytes)

src/store/schema.inc: $(schema_parts)
	$(AM_V_GEN)$(list_bytes)

src/format/browser/assets/script.inc: $(script_parts)
	$(AM_V_GEN)$(list_bytes)

# The manual's option lists and the completions are printed from the program's table of commands.
noinst_PROGRAMS += man/describe
man_describe_SOURCES = man/describe.c man/completion.c man/completion.h man/page.c man/page.h
man_MANS =
completiondir = $(datadir)/bash-completion/completions
completion_DATA = completions/evcrawl

man/%: man/%.in man/describe$(EXEEXT)
	$(AM_V_GEN)man/describe page $< >$@

completions/evcrawl: man/describe$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && man/describe bash >$@

.DELETE_ON_ERROR:

# For clang-tidy and clangd.
compile_flags.txt: Makefile | $(BUILT_SOURCES)
	$(AM_V_GEN)printf '%s\n' -std=c11 $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) >$@

# Whole folders are distributed, less what Python or a build inside the tree left in them.
dist-hook:
	find $(distdir) \( -name __pycache__ -o -name .deps -o -name .dirstamp -o -name '*.o' \) \
		-prune -exec rm -r {} +

include man/sources.am
include src/sources.am
include tests/unit/sources.am
include tests/bench/sources.am
include tests/fuzz/sources.am
