# shellcheck shell=bash
# What the other scripts share: installing packages, and building. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(gcc g++ libc6-dev pkg-config meson ninja-build libcjson-dev zlib1g-dev libyajl-dev
    libcsv-dev ocl-icd-opencl-dev)
# shellcheck disable=SC2034 # for the scripts that source this one
sanitizer_options=('-Db_sanitize=address,undefined' -Db_lundef=false -Doptimization=1)

say() {
    printf '%s: %s\n' "$0" "$*" >&2
}

die() {
    say "$@"
    exit 2
}

have_nvcc() {
    command -v nvcc >/dev/null || [[ -x /usr/local/cuda/bin/nvcc ]]
}

# Whether this machine has what a Debian package provides, wherever it came from.
have() {
    case $1 in
    gcc) command -v "${CC:-cc}" ;;
    g++) [[ -f $("${CC:-cc}" -print-file-name=libsupc++.a) ]] && command -v g++ ;;
    libc6-dev) "${CC:-cc}" -E -include stdio.h - </dev/null ;;
    ninja-build) command -v ninja ;;
    libcjson-dev) pkg-config --exists libcjson ;;
    zlib1g-dev) pkg-config --exists zlib ;;
    libyajl-dev) pkg-config --exists yajl ;;
    libcsv-dev) "${CC:-cc}" -E -include csv.h - </dev/null ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    ocl-icd-opencl-dev) pkg-config --exists OpenCL ;;
    gnuplot-nox) command -v gnuplot ;;
    locales) ls /usr/share/i18n/charmaps ;;
    groff-base) command -v groff ;;
    fonts-liberation) find /usr/share/fonts -name LiberationSans-Regular.ttf | grep . ;;
    pocl-opencl-icd) compgen -G '/etc/OpenCL/vendors/pocl*.icd' ;;
    mesa-opencl-icd) compgen -G '/etc/OpenCL/vendors/rusticl*.icd' ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir)/libclang_rt.asan*" ;;
    libigc1 | libigdfcl1) compgen -G "/usr/lib/*/${1%1}.so.1" ;;
    llvm) command -v llvm-symbolizer ;;
    dpkg-dev) command -v dpkg-source ;;
    lld) command -v ld.lld ;;
    qemu-user) command -v qemu-aarch64 ;;
    libstdc++-*-arm64-cross) compgen -G '/usr/lib/gcc-cross/aarch64-linux-gnu/*/libsupc++.a' ;;
    python3-*) /usr/bin/python3 -c "import ${1#python3-}" ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

# need PACKAGE...: installs those that are missing, or names them and exits where it cannot.
need() {
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package; do
        have "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    have apt-get || die "install your system's equivalents of these Debian packages: ${missing[*]}"
    if ((EUID != 0)); then
        have sudo || die "as root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi

    say "installing ${missing[*]}"
    # One unreachable source fails the update, though the others may hold all that is needed.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
        die "could not install ${missing[*]}; fix what apt-get says above, and try again"
}

# fetch_tool NAME PACKAGE: installs conda-forge's package in build-NAME/, unless it is there.
fetch_tool() {
    local folder=$root/build-$1
    [[ -f $folder/fetched ]] && return
    have micromamba || return

    say "installing $2 in $folder"
    micromamba create -q -y -p "$folder" -c conda-forge "$2" >&2 && touch "$folder/fetched"
}

# Puts nvcc 12.9 first on PATH. It is the last for Maxwell, Pascal and Volta, it knows Blackwell,
# and its code loads under drivers from 525.
use_nvcc_12() {
    fetch_tool nvcc cuda-nvcc-impl=12.9 && export PATH=$root/build-nvcc/bin:$PATH
}

# need_to_build PACKAGE...: what wgprobe needs to build, and these too.
need_to_build() {
    if have_nvcc || use_nvcc_12; then
        need "${build_packages[@]}" g++ "$@"
    else
        need "${build_packages[@]}" "$@"
        say "there is no nvcc on PATH or in /usr/local/cuda/bin, and micromamba is missing or" \
            "could not fetch one, so CUDA is left out"
    fi
}

# configure FOLDER [MESON_OPTION]...: looks for the dependencies afresh; keeps earlier options.
configure() {
    local folder=$1 log again=()
    shift
    [[ -f $folder/build.ninja ]] && again=(--reconfigure)

    if ! log=$(meson setup "${again[@]}" "$@" "$folder" "$root" 2>&1); then
        printf '%s\n' "$log" >&2
        die "could not configure $folder"
    fi
    grep -A3 WARNING <<<"$log" >&2 || true
}

# compile FOLDER [TARGET]...: shows progress on a terminal, and elsewhere only problems.
compile() {
    say "building in $1"
    if [[ -t 2 ]]; then
        ninja -C "$@" >&2
    else
        ninja -C "$@" | { grep -v '^\[[0-9]*/[0-9]*\] \|^ninja: Entering' || true; } >&2
    fi
}
