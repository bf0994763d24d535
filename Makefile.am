AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(builddir)/src $(DEPS_CFLAGS)
language = -std=c11 -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
AM_CFLAGS = $(language) $(EV_CFLAGS)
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
CLEANFILES = $(EXTRA_PROGRAMS) $(BUILT_SOURCES) $(man_MANS) $(completions) compile_flags.txt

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
man_describe_SOURCES = man/describe.c man/completion.c man/completion.h man/fold.c man/fold.h \
	man/page.c man/page.h
man_MANS =

bashdir = $(datadir)/bash-completion/completions
zshdir = $(datadir)/zsh/site-functions
fishdir = $(datadir)/fish/vendor_completions.d
bash_DATA = completions/bash/evcrawl
zsh_DATA = completions/zsh/_evcrawl
fish_DATA = completions/fish/evcrawl.fish
completions = $(bash_DATA) $(zsh_DATA) $(fish_DATA)

man/%: man/%.in man/describe$(EXEEXT) Makefile
	$(AM_V_GEN)man/describe page $< '$(pkgdatadir)' >$@

$(completions): man/describe$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && man/describe $(notdir $(@D)) >$@

queriesdir = $(pkgdatadir)/queries
queries_DATA = contrib/queries/heavy-pages.sql contrib/queries/links-to-redirects.sql \
	contrib/queries/missing-from-sitemap.sql contrib/queries/most-linked-broken.sql \
	contrib/queries/outside-hosts.sql contrib/queries/plain-http-links.sql \
	contrib/queries/slow-pages.sql
pkgdata_DATA = contrib/evcrawl-recrawl@.service

.DELETE_ON_ERROR:
.PRECIOUS: test-suite.log

# For clangd and clang-tidy, which thereby reports clang's own warnings too.
compile_flags.txt: Makefile | $(BUILT_SOURCES)
	$(AM_V_GEN)printf '%s\n' $(language) $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) >$@

# Whole folders are distributed, less what Python or a build inside the tree left in them.
dist-hook:
	find $(distdir) \( -name __pycache__ -o -name .deps -o -name .dirstamp -o -name '*.o' \) \
		-prune -exec rm -r {} +

include man/sources.am
include src/sources.am
include tests/unit/sources.am
include tests/bench/sources.am
include tests/fuzz/sources.am
