package io.bhealth.store;

/** The records of a host's state after one, up to and including another. */
record RecordRange(RecordKey after, long last) {
  static final String MATCHES = "host = ? AND state_id = ? AND sequence > ? AND sequence <= ?";

  Object[] arguments() {
    return new Object[] {after.host(), after.stateId(), after.sequence(), last};
  }
}
