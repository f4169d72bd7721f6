# shellcheck shell=bash disable=SC2154 # scripts/package sets root, work, dist and version
# The relocatable tarball: wgprobe, compiled by clang against an old glibc, with its libraries and the
# ICD loader beside it.

OLDEST_GLIBC=2.28

# This release's libraries use nothing from a later glibc, as check_tarball shows.
LIBRARY_RELEASE=bullseye

# fetch_libraries DEBIAN_ARCH FOLDER: unpacks them with their headers, from DEBIAN_MIRROR or else
# from this system's mirror. apt gets lists of its own, so the system's stay as they are.
fetch_libraries() {
    local folder=$2 mirror package
    local packages=(libcjson1 libcjson-dev ocl-icd-libopencl1 ocl-icd-opencl-dev zlib1g zlib1g-dev libyajl2
        libyajl-dev libcsv3 libcsv-dev)
    [[ -f $folder/fetched && $(<"$folder/fetched") == "${packages[*]}" ]] && return
    mkdir -p "$folder/lists/partial"

    # shellcheck disable=SC2016 # apt expands it
    mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $LIBRARY_RELEASE main" \
        >"$folder/sources.list"
    local apt=(apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "APT::Sandbox::User=$(id -un)"
        -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$folder/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$folder")

    (cd "$folder" && "${apt[@]}" update && "${apt[@]}" download "${packages[@]}") >&2 ||
        die "could not fetch the libraries of Debian $LIBRARY_RELEASE; set DEBIAN_MIRROR"
    for package in "$folder"/*.deb; do
        dpkg-deb -x "$package" "$folder"
    done
    cp -r /usr/include/CL "$folder/usr/include/"
    # zlib lies in /lib, and its link for the linker would lead out of this folder.
    local shared=("$folder"/lib/*/libz.so.1) target=("$folder"/usr/lib/*-linux-gnu)
    cp --remove-destination -L "${shared[0]}" "${target[0]}/libz.so"
    cp --remove-destination -L "${shared[0]}" "${target[0]}/libz.so.1"
    echo "${packages[*]}" >"$folder/fetched"
}

# write_compiler ARCH SYSROOT PATH: clang for that system, as one command.
write_compiler() {
    local runtime
    runtime=$(dirname "$(compgen -G "/usr/lib/gcc*/$1-linux-gnu/*/crtbeginS.o" | sort -V | tail -1)")
    cat >"$3" <<END
#!/bin/sh
exec clang --target=$1-linux-gnu --sysroot='$2' -B'$runtime' -L'$runtime' -fuse-ld=lld \\
    -static-libgcc -Wno-unused-command-line-argument "\$@"
END
    chmod +x "$3"
}

# check_tarball PATH RUNNER...: unpacks it elsewhere, and tries the commands that read results.
check_tarball() {
    local place runner=("${@:2}") result=$root/results/h200-cuda.json
    place=$(mktemp -d)
    tar -xf "$1" -C "$place" --strip-components=1
    local wgprobe=("${runner[@]}" "$place/bin/wgprobe")

    "${wgprobe[@]}" show --summary "$result" >/dev/null
    "${wgprobe[@]}" analyse "$result" -o "$place/again.json"
    "${wgprobe[@]}" compare "$result" "$place/again.json" --check >/dev/null
    "${wgprobe[@]}" fleet "$result" >/dev/null
    "${wgprobe[@]}" export "$result" >/dev/null
    "${wgprobe[@]}" advise "$result" --global 1000003 >/dev/null
    printf 'Start,Duration,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Name\n0,90000,8,1,1,256,1,1,k\n' | gzip >"$place/trace.gz"
    "${wgprobe[@]}" audit "$place/trace.gz" --result "$result" >/dev/null
    "${wgprobe[@]}" list >/dev/null
    # The loader fails to list a library that needs a later glibc.
    local library
    for library in "$place"/lib/wgprobe/libwgprobe-record-{cuda,opencl}.so; do
        [[ ${runner[0]} == qemu* ]] || "${runner[@]}" --list "$library" >/dev/null
        [[ -f $library ]]
    done
    rm -rf "$place"
}

make_tarball() {
    local arch=$1 platform=linux-${1/x86_64/64}
    local folder=$work/$arch name=wgprobe-$version-linux-$arch
    local sysroot=$folder/conda/$arch-conda-linux-gnu/sysroot
    local libraries=$folder/libraries/usr/lib/$arch-linux-gnu debian_arch=amd64
    [[ $arch == x86_64 ]] || debian_arch=arm64

    need clang lld llvm
    [[ $arch == x86_64 ]] || need qemu-user libstdc++-12-dev-arm64-cross
    [[ -d $sysroot ]] ||
        micromamba create -qy -p "$folder/conda" -c conda-forge "sysroot_$platform=$OLDEST_GLIBC" >&2

    # Programs run on that glibc too, so one that needs a later version fails here.
    local runner=(qemu-aarch64 -L "$sysroot")
    [[ $arch == aarch64 ]] ||
        runner=("$sysroot/lib64/ld-linux-x86-64.so.2" --library-path "$sysroot/lib64")

    write_compiler "$arch" "$sysroot" "$folder/cc"
    fetch_libraries "$debian_arch" "$folder/libraries"

    cat >"$folder/cross.ini" <<END
[binaries]
c = '$folder/cc'
ar = 'llvm-ar'
strip = 'llvm-strip'
pkgconfig = 'pkg-config'
exe_wrapper = [$(printf "'%s', " "${runner[@]}")]
[properties]
needs_exe_wrapper = true
sys_root = '$folder/libraries'
pkg_config_libdir = '$libraries/pkgconfig'
[built-in options]
c_args = ['-idirafter', '$folder/libraries/usr/include']
c_link_args = ['-L$libraries']
[host_machine]
system = 'linux'
cpu_family = '$arch'
cpu = '$arch'
endian = 'little'
END
    configure "$folder/build" --cross-file "$folder/cross.ini" --prefix=/ "${release_options[@]}" \
        -Drelocatable=true
    compile "$folder/build"

    local stage=$folder/$name
    rm -rf "$stage"
    meson install -C "$folder/build" --quiet --no-rebuild --destdir "$stage"
    install -D -t "$stage/lib" "$libraries"/lib{{cjson,OpenCL,z}.so.1,yajl.so.2,csv.so.3}
    local pair
    for pair in cjson:libcjson1 ocl-icd:ocl-icd-libopencl1 zlib:zlib1g yajl:libyajl2 libcsv:libcsv3; do
        install -D -m 644 "$folder/libraries/usr/share/doc/${pair#*:}/copyright" "$stage/share/licenses/${pair%:*}"
    done
    install -D -m 644 -t "$stage/share/wgprobe/examples" "$root"/examples/*

    tar -czf "$folder/$name.tar.gz" -C "$folder" --owner=0 --group=0 --sort=name "$name"
    check_tarball "$folder/$name.tar.gz" "${runner[@]}"
    mv "$folder/$name.tar.gz" "$dist/"
    say "wrote $dist/$name.tar.gz"
}
