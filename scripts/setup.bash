# shellcheck shell=bash
# What scripts/quickstart and scripts/test share. Sourcing it moves to the project's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
build=$(realpath -m "${CARAFE_BUILD:-build}")

build_packages=(
    cmake gcc libc6-dev ninja-build pkgconf openjdk-17-jdk-headless
    libcapstone-dev libjansson-dev libprotobuf-c-dev libsqlite3-dev libuv1-dev libxxhash-dev libzip-dev
    protobuf-c-compiler
    libdeflate-dev zlib1g-dev
    libgmp10 libnettle8  # Optional: a job that has much use for one loads it.
)

# Installs what the build needs and the named packages, but only those that are missing: upgrading the JDK under
# someone's feet is not this script's business.
install_missing() {
    local package missing=() sudo=()
    for package in "${build_packages[@]}" "$@"; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    # A JDK must have the version of its runtime, and apt would sooner upgrade that than pick the older JDK.
    local runtime
    if runtime=$(dpkg-query -Wf '${Version}' openjdk-17-jre-headless 2>/dev/null) && [[ $runtime ]]; then
        missing=("${missing[@]/%openjdk-17-jdk-headless/openjdk-17-jdk-headless=$runtime}")
    fi
    if ((EUID != 0)); then
        sudo=(sudo)
        command -v sudo >/dev/null || { echo "As root, run: apt-get install ${missing[*]}" >&2 && return 1; }
    fi
    echo "Installing ${missing[*]}"
    "${sudo[@]}" apt-get -qq update
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install -y --no-install-recommends --no-upgrade "${missing[@]}" >/dev/null
}

# Usage: configure FOLDER [CMAKE OPTION...]
configure() {
    CMAKE_GENERATOR=Ninja cmake --log-level=WARNING -S . -B "$@" >/dev/null
}

# Usage: compile FOLDER [TARGET...]. Off a terminal, prints only what is not progress.
compile() {
    local command=(cmake --build "$1" --parallel "$(nproc)" --target all "${@:2}")
    if [[ -t 1 ]]; then
        "${command[@]}"
    else
        "${command[@]}" | sed '/^\[[ 0-9/%]*\]/d'
        return "${PIPESTATUS[0]}"
    fi
}

configure_release() {
    configure "$build" -DCMAKE_BUILD_TYPE=Release -DCARAFE_ASSERTS=OFF -DCARAFE_SANITIZE=OFF
}
