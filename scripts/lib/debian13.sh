# shellcheck shell=bash disable=SC2154 # setup.sh sets $root
# Debian 13 in a folder: the one stack on which every chapter builds and runs.

debian13=$root/.stacks/debian13

# Makes it unless it has these packages already.
make_debian13() {
    local packages mirror
    packages=$(packages_of build test debian13 | paste -sd,)
    [[ $(cat "$debian13/made-from" 2>/dev/null) == "$packages" ]] && return
    echo "Installing Debian 13 into $debian13: $packages" >&2
    rm -rf "$debian13"
    mkdir -p "$debian13"
    mirror=$(debian_mirror)
    # Through tar, so that the files belong to this user.
    mmdebstrap --quiet --variant=apt --keyring="$debian_keys" --include="$packages" \
        trixie - "$mirror" | tar -x -C "$debian13" --exclude='./dev/*'
    echo "$packages" >"$debian13/made-from"
}

# Runs a command there, with this checkout in its usual place.
in_debian13() {
    bwrap --bind "$debian13" / --dev /dev --proc /proc --ro-bind /sys /sys --tmpfs /tmp \
        --bind "$root" "$root" --chdir "$root" --die-with-parent \
        --setenv PATH /usr/bin --setenv HOME /tmp --setenv LC_ALL C.UTF-8 \
        --setenv VKMINI_BUILD_FOLDER "$root/build-debian13" "$@"
}
