# shellcheck shell=sh
# Installs the named Debian or Ubuntu packages that are missing, and says which. Elsewhere it does nothing.

install_missing() {
    command -v apt-get >/dev/null || return 0
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing:$missing" >&2
    elevate=
    [ "$(id -u)" = 0 ] || elevate=sudo
    $elevate apt-get update -qq >&2
    # shellcheck disable=SC2086 # One word for each package.
    $elevate env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
}

# A linker, a Vulkan driver, and the libraries that winit loads for X11 and Wayland.
install_for_running() {
    install_missing gcc libc6-dev libvulkan1 mesa-vulkan-drivers libx11-6 libx11-xcb1 libxcursor1 libxi6 \
        libxkbcommon0 libxkbcommon-x11-0 libwayland-client0 "$@"
}
