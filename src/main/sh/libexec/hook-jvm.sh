# shellcheck shell=sh disable=SC2034
# How a hook's JVM starts, from within lib/. Its class-data archive only fits these same settings.

hook_jars=io.bhealth.bhealth.jar:org.yaml.snakeyaml.jar:org.apache.commons.commons-exec.jar
hook_jars=$hook_jars:com.fasterxml.jackson.core.jackson-core.jar:com.fasterxml.jackson.jr.jackson-jr-objects.jar
# Only a sample that writes the textfile loads these.
hook_jars=$hook_jars:io.prometheus.prometheus-metrics-model.jar:io.prometheus.prometheus-metrics-config.jar
hook_jars=$hook_jars:io.prometheus.prometheus-metrics-exposition-textformats.jar

# For the agent and the timer's sample, which open them only to write a textfile.
metrics_jars=
for jar in io.prometheus.*.jar; do metrics_jars=$metrics_jars:$jar; done

# A hook ends before most compiled code would pay back, so little is compiled.
# It also ends before a young generation of this size needs collecting.
# Only under G1 does Java 17 take its first objects from the archive, which saves a tenth of a hook.
# Each sysfs file that an adapter lacks costs an exception, whose stack trace nobody reads.
# The small reservations fit under a job's ulimit -v, where that cannot be raised.
hook_options="-Xshare:auto -Xlog:disable -XX:-UsePerfData
  -XX:+UseG1GC -XX:ParallelGCThreads=1 -XX:ConcGCThreads=1
  -XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=2 -XX:-StackTraceInThrowable
  -Xms24m -Xmn12m -Xmx256m -XX:ReservedCodeCacheSize=16m -XX:CompressedClassSpaceSize=32m
  -XX:+DisableAttachMechanism -XX:+SuppressFatalErrorMessage -Duser.timezone=UTC"
