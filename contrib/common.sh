# Installing and building, for the scripts of contrib/ and tests/bench.
# shellcheck shell=bash

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

if [[ -z ${EVCRAWL_TEST_DATA-} && -d $top/../shared/data ]]; then
    export EVCRAWL_TEST_DATA=$top/../shared/data
fi

say() {
    echo "${0##*/}: $*" >&2
}

# missing_packages SECTION...: those of contrib/packages that are not installed.
missing_packages() {
    local wanted installed
    wanted=$(awk -v sections=" $* " '
        /^\[/ { chosen = index(sections, " " substr($1, 2, length($1) - 2) " "); next }
        chosen && /^[^#]/ { print $1 }' "$top/contrib/packages")
    # A package may come as part of another, as npm does with some builds of nodejs.
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}, ${Provides}\n' |
        sed -n 's/ ([^)]*)//g; s/^installed //p' | tr -s ', ' '\n')
    comm -23 <(sort -u <<<"$wanted") <(sort -u <<<"$installed")
}

# install_packages SECTION...
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        say "this is not Debian, so nothing is installed; contrib/packages lists what is needed"
        return
    fi
    local missing as_root=()
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        say "packages are missing, and so is sudo; as root, run:"
        say "$top/contrib/install-packages ${missing[*]}"
        exit 1
    fi
    say "installing ${missing[*]}"
    # Standard input may be a list that is meant for evcrawl.
    "${as_root[@]}" "$top/contrib/install-packages" "${missing[@]}" </dev/null >&2
}

# configure_build NAME [CONFIGURE-ARGUMENT...]: sets up .build/NAME, unless it is there.
configure_build() {
    local folder=$top/.build/$1
    shift
    [[ ! -f $folder/Makefile ]] || return 0
    say "configuring ${folder#"$top"/}"
    [[ -x $top/configure ]] || autoreconf --install "$top" >&2
    mkdir -p "$folder"
    (cd "$folder" && ../../configure --quiet "$@" >&2)
}

# make_build NAME [MAKE-ARGUMENT...]
make_build() {
    make --silent --jobs "$(nproc)" --directory "$top/.build/$1" "${@:2}" >&2
}
