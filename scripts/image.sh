#!/usr/bin/env bash
# `make image`: builds one of the Dockerfile's targets, and runs the chart's smoke test in it.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${TARGET:-cpu}
image=judou:$target

fail() {
    echo "$*" >&2
    exit 1
}

# Docker's client is often installed without an engine, so each is asked to answer.
find_engine() {
    for engine in ${ENGINE:-docker podman buildah}; do
        "$engine" info &> /dev/null && return
    done
    fail "No container engine answers; tried ${ENGINE:-docker, podman and buildah}"
}

build() {
    local options=(--target "$target" --tag "$image" ${BASE:+--build-arg "BASE=$BASE"})
    # The OCI format has no health check, and Buildah 1.28 cannot mount a stage from its cache.
    [[ $engine == docker ]] || options+=(--format docker --layers=false)
    "$engine" build "${options[@]}" .
}

# Prints the words that the image runs by default. Buildah does not run them itself.
default_command() {
    local words='{{range .Entrypoint}}{{.}} {{end}}{{range .Cmd}}{{.}} {{end}}'
    if [[ $engine == buildah ]]; then
        buildah inspect --type image --format "{{with .Docker.Config}}$words{{end}}" "$image"
    else
        "$engine" image inspect --format "{{with .Config}}$words{{end}}" "$image"
    fi
}

# Runs a command in a new container, as the image's user and with no GPU.
inside() {
    if [[ $engine == buildah ]]; then
        local container status=0
        container=$(buildah from --pull-never "$image")
        buildah run "$container" -- "$@" || status=$?
        buildah rm "$container" > /dev/null
        return "$status"
    fi
    "$engine" run --rm --read-only --tmpfs /tmp --cap-drop ALL --entrypoint "$1" "$image" "${@:2}"
}

# This runs in the container. Its arguments are the smoke test's source and the server's command.
serve_and_ask() {
    [[ $(id -u) == 10001 ]] || fail "The image does not run as user 10001"
    # Buildah may share the host's network.
    JUDOU_PORT=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    export JUDOU_PORT JUDOU_HOST=127.0.0.1
    timeout 600 "${@:2}" &
    trap 'kill $! 2> /dev/null || true' EXIT
    until python3 /opt/judou/healthcheck.py 2> /dev/null; do
        kill -0 $! 2> /dev/null || fail "The server did not start"
        sleep 2
    done
    python3 -c "$1" "http://127.0.0.1:$JUDOU_PORT"
    kill $!
    wait $!
}

smoke_test() {
    local script
    script="$(declare -f fail serve_and_ask); serve_and_ask \"\$@\""
    inside bash -ec "$script" bash "$(< helm/judou/files/smoke_test.py)" "$@"
}

# Its argument is a pattern for the heavy packages that the image should do without.
lacks() {
    local packages
    packages=$(inside pip list --no-cache-dir --disable-pip-version-check --format freeze)
    ! grep -E "^($1)" <<< "$packages" || fail "$image should not hold these packages"
}

find_engine
build
read -ra command <<< "$(default_command)"
case $target in
    cpu)
        lacks 'torch|transformers|nvidia|onnxruntime-gpu'
        smoke_test "${command[@]}"
        ;;
    cuda)
        lacks 'torch|transformers|onnxruntime=='
        refusal=$(inside timeout 120 "${command[@]}" 2>&1) && fail "It started without a GPU"
        echo "$refusal"
        [[ $refusal == *JUDOU_DEVICE=cpu* ]] || fail "It did not say what to do without a GPU"
        smoke_test env JUDOU_DEVICE=cpu "${command[@]}"
        ;;
    export)
        inside "${command[@]}"
        # The command loads torch and the exporters only when it trains.
        inside python3 -c 'import judou_export.bundling, judou_export.experiment'
        smoke_test judou serve
        ;;
esac
echo "$image passed, and takes $("$engine" images --format '{{.Size}}' "$image")"
