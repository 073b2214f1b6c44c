package io.bhealth.config;

/** The keys under {@code gate}. */
final class GateSection {
  private GateSection() {}

  static int read(Section gate) {
    Value value = gate.get("exit_code");
    int code = value.integer(1, 0, 255);
    if (code == 98 || code == 99) {
      value.mistake("98 and 99 have meanings of their own to LSF (99 kills the job); use 1");
    }
    return code;
  }
}
