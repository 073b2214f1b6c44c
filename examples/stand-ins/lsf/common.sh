# shellcheck shell=sh
# Sourced by every command: finds the state, logs the call and plays any fault.
bin=${0%/*}
state=$bin/..
program=${0##*/}
read -r DIALECT <"$state/dialect"
export DIALECT
printf '%s\n' "$program${1+ $*}" >>"$state/calls"

die() {
  printf '%s\n' "$1" >&2
  exit 255
}

reject() {
  printf '%s\n' "$program: invalid option -- '${1#-}'" >&2
  die "Usage: $program [-h] [-V] ..."
}

# Rejects an option that only a current IBM LSF has.
recent() {
  if [ "$DIALECT" != IBM ] || [ -e "$state/old" ]; then reject "$1"; fi
}

# Reads the options of a command that prints one table.
table_options() {
  export FIELDS='' GPUS=''
  while [ $# -gt 0 ]; do
    case $1 in
      -w) ;;
      -o) recent "$1" && FIELDS=$2 && shift ;;
      -gpuload) recent "$1" && GPUS=1 ;;
      *) reject "$1" ;;
    esac
    shift
  done
}

# Runs an awk program, behind the shared functions, over some of the state's tables.
query() {
  script=$1
  shift
  cd "$state" || exit 255
  exec awk -F '\t' -f bin/state.awk -f "bin/$script.awk" "$@"
}

fault=
if [ -e "$state/faults/$program" ]; then read -r fault <"$state/faults/$program"; fi
case $fault in
  fail)
    case "$program $*" in
      bjobs*-json*) printf '{\n\t"COMMAND":\t"bjobs",\n\t"JOBS":\t0,\n\t"RECORDS":\t[]\n}\n' ;;
      ls* | bhist*) die 'ls_getclustername(): LIM is down; try later' ;;
    esac
    die 'Connection refused by server'
    ;;
  hang)
    echo 'batch system daemon not responding ... still trying' >&2
    exec sleep 600
    ;;
  silent) exit 0 ;;
esac
