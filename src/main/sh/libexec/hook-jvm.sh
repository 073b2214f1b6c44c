# shellcheck shell=sh disable=SC2034
# How a hook's JVM starts, from within lib/. Its class-data archive only fits these same settings.

hook_jars=io.bhealth.bhealth.jar:org.yaml.snakeyaml.jar:org.apache.commons.commons-exec.jar
hook_jars=$hook_jars:com.fasterxml.jackson.core.jackson-core.jar:com.fasterxml.jackson.jr.jackson-jr-objects.jar

# The small reservations fit under a job's ulimit -v, where that cannot be raised.
hook_options="-Xshare:auto -Xlog:disable -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData
  -Xms16m -Xmx256m -XX:ReservedCodeCacheSize=16m -XX:CompressedClassSpaceSize=32m
  -XX:+DisableAttachMechanism -XX:+SuppressFatalErrorMessage -Duser.timezone=UTC"
