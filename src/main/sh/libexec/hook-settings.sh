# shellcheck shell=sh disable=SC2034,SC2154
# Sets what a hook needs of the file $config, as Java last noted it: the agent's socket, state_dir,
# host.deadline in milliseconds, and half of that in seconds. They only choose the way and the wait.

read_settings() { IFS= read -r agent && IFS= read -r state_dir && read -r millis half; }

noted=yes
if [ -r "/run/bhealth-hooks$config" ]; then
  read_settings <"/run/bhealth-hooks$config"
else
  # An account other than root notes them beside the file, where the file server may hang.
  read_settings <<END
$(exec env -i /usr/bin/timeout -s KILL 0.3 /bin/cat -- "$config.hooks" 2>/dev/null)
END
fi || {
  noted='' agent='' state_dir=/var/lib/bhealth-host millis=5000 half=2.5
  [ "$config" != /etc/bhealth/bhealth.yaml ] || agent=/run/bhealth/agent.sock
}
