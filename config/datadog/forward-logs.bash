# shellcheck shell=bash
# Usage: bash forward-logs.bash DIRECTORY [what "bhealth logs" takes]
#
# Appends what "bhealth logs" prints to DIRECTORY/system and DIRECTORY/job, for Datadog's agent to
# follow. There are two files because the agent gives the log_type tag by file. They have no
# extension because Datadog's pipeline takes a name such as 795.err for a job's id.
set -euo pipefail

directory=${1:?name the directory to write to}
shift
bhealth=$(dirname "$0")/../../bin/bhealth

keep() {
  jq --compact-output --unbuffered --arg type "$1" '
    select(.log_type == $type)
    | .timestamp = .time
    | .job_id = (.job // "" | split("[")[0])
    | del(.time)
    | with_entries(select(.value != null))' >>"$directory/$1"
}

# On SIGTERM only bhealth stops at once. The rest go on until they have written all that it printed.
trap : TERM
"$bhealth" logs "$@" | (
  trap '' TERM
  { tee /dev/fd/3 | keep job; } 3>&1 | keep system
)
