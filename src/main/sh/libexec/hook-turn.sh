# shellcheck shell=sh disable=SC2154
# One hook at a time starts Java, which also records those that wait here. A hook that finds its
# answer ends at once, and any other goes on with the turn on descriptor 9. Where this cannot
# work, each hook goes on by itself.

take_turn() {
  # shellcheck source=src/main/sh/libexec/hook-settings.sh
  . ../libexec/hook-settings.sh
  # Root writes in no one else's directory.
  # shellcheck disable=SC3067,SC2174 # Every sh that Linux has knows -O.
  if [ -O / ]; then
    queue=/run/bhealth-hooks$config.waiting
    [ -d "$queue" ] || mkdir -p -m 700 "$queue"
  else
    queue=$state_dir/waiting
    [ -d "$queue" ] || [ ! -O "$state_dir" ] || mkdir -m 700 "$queue"
  fi
  case ${LSB_JOBID:-none}${LSB_JOBINDEX-} in *[!0-9]*) return ;; esac
  case ${BHEALTH_REQUEST-} in *[!0-9a-f]*) return ;; esac
  [ -w "$queue" ] && command exec 9>>"$queue/turn" || return
  flock -n -E 75 9
  [ $? = 75 ] || return

  # By its name, it is recorded once though its answer be lost.
  read -r uuid </proc/sys/kernel/random/uuid
  : "${BHEALTH_REQUEST:=${uuid##*-}}"
  asked=$queue/$$.$BHEALTH_REQUEST.asked
  printf '%s\n' "$stage:$LSB_JOBID:${LSB_JOBINDEX-}:$BHEALTH_REQUEST:${SUDO_UID-}:${SUDO_USER-}" >"$asked"
  flock -w "$half" 9
  if [ -f "$asked.answer" ]; then
    exec 9>&-
    while IFS= read -r line; do printf '%s\n' "$line"; done <"$asked.answer"
    rm -f "$asked.answer"
    exit 0
  fi
  rm -f "$asked"
}

# Passes on what Java says, and ends with its status. Nothing is written during the turn, since the
# caller could prolong that by not reading.
pass_on() {
  held='' status=1
  while IFS= read -r line; do
    case $line in
      bhealth-turn-over) break ;;
      'bhealth-exit '*) status=${line#* } && break ;;
    esac
    held="$held$line
"
  done
  flock -u 9 2>/dev/null
  printf %s "$held"
  while IFS= read -r line; do
    case $line in 'bhealth-exit '*) status=${line#* } ;; *) printf '%s\n' "$line" ;; esac
  done
  return "$status"
}
