package io.bhealth.store;

import io.bhealth.model.Sample;

/** Names one record of one host; also the run that it opened. */
public record RecordKey(String host, String stateId, long sequence) {
  static final String MATCHES = " host = ? AND state_id = ? AND sequence = ?";

  public static RecordKey of(Sample sample) {
    return new RecordKey(sample.host(), sample.epoch().stateId(), sample.sequence());
  }

  /** Another record of the same host and state. */
  public RecordKey at(long otherSequence) {
    return new RecordKey(host, stateId, otherSequence);
  }

  Object[] arguments() {
    return new Object[] {host, stateId, sequence};
  }
}
