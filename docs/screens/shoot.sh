#!/bin/sh
# Runs a command in a private tmux, takes some steps, and saves its screen as a PNG.
#   shoot.sh OUT.png 100x30 'build/warpwalk watch apsp' '=launch 0' n n '=launch 2'
# A step is a key by tmux's name (n, Enter, Down), =TEXT to wait for, or +SECONDS to pause.
set -eu
output=$1 size=$2 command=$3
shift 3
folder=$(mktemp -d)
screen() { LC_ALL=C.UTF-8 tmux -u -f /dev/null -S "$folder/tmux" "$@"; }
trap 'screen kill-server; rm -rf "$folder"' EXIT

wait_for() {
    for _ in $(seq 300); do
        screen capture-pane -p | grep -qF -- "$1" && return
        sleep 0.1
    done
    screen capture-pane -p
    echo "never saw: $1" >&2
    exit 1
}

screen new-session -d -x "${size%x*}" -y "${size#*x}" \
    "export TERM=tmux-256color NCURSES_NO_UTF8_ACS=1; $command; read -r _"
for step in "$@"; do
    case $step in
    =?*) wait_for "${step#=}" ;;
    +[0-9]*) sleep "${step#+}" ;;
    *) screen send-keys -- "$step" ;;
    esac
done
sleep 0.7 # for the last animation to end
screen capture-pane -p -e -N | "$(dirname "$0")/render.py" "$output"
