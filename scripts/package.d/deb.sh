# shellcheck shell=bash disable=SC2154 # scripts/package sets root, work, dist and version
# The Debian package, built against this system's libraries. Its maintainer is the author of the
# last commit.

make_deb() {
    local folder=$work/deb arch maintainer
    local stage=$folder/debian/wgprobe
    local docs=$stage/usr/share/doc/wgprobe
    need lintian git
    arch=$(dpkg --print-architecture)
    maintainer=$(git -C "$root" log -1 --format='%an <%ae>')

    configure "$folder/build" --prefix=/usr "${release_options[@]}"
    compile "$folder/build"
    rm -rf "$folder/debian"
    meson install -C "$folder/build" --quiet --no-rebuild --destdir "$stage"

    mv "$stage"/usr/share/zsh/{site-functions,vendor-completions}
    gzip -9n "$stage/usr/share/man/man1/wgprobe.1"
    install -D -m 644 -t "$docs/examples" "$root"/examples/*
    printf 'Copyright %s %s\n\nThe source states no licence.\n' \
        "$(git -C "$root" log -1 --format=%ad --date=format:%Y)" "$maintainer" >"$docs/copyright"
    printf 'wgprobe (%s) unstable; urgency=medium\n\n  * Version %s.\n\n -- %s  %s\n' "$version" \
        "$version" "$maintainer" "$(git -C "$root" log -1 --format=%aD)" | gzip -9n >"$docs/changelog.gz"

    # dpkg-shlibdeps wants a debian/control, but reads nothing from it.
    touch "$folder/debian/control"
    local depends
    depends=$(cd "$folder" && dpkg-shlibdeps -O debian/wgprobe/usr/{bin/wgprobe,lib/wgprobe/*.so})

    mkdir "$stage/DEBIAN"
    (cd "$stage" && find usr -type f -exec md5sum {} +) >"$stage/DEBIAN/md5sums"
    cat >"$stage/DEBIAN/control" <<END
Package: wgprobe
Version: $version
Architecture: $arch
Maintainer: $maintainer
Installed-Size: $(du -sk "$stage/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}
Recommends: gnuplot-nox | gnuplot, fonts-liberation
Suggests: opencl-icd
Section: devel
Priority: optional
Description: measure how a GPU runs work-groups, through OpenCL and CUDA
 wgprobe finds how a driver splits a launch, where compute units and memory
 saturate, what is resident and what launches cost. It writes JSON, draws
 plots, compares machines and finds the best launch for a kernel.
END

    local package=$folder/wgprobe_${version}_$arch.deb
    dpkg-deb --root-owner-group -Zxz --build "$stage" "$package" >/dev/null
    lintian --fail-on error "$package" >&2
    mv "$package" "$dist/"
    say "wrote $dist/${package##*/}"
}
