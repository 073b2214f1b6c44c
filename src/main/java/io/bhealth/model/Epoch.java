package io.bhealth.model;

/**
 * A stretch over which a host's odometer is continuous. A reboot or lost state starts another.
 *
 * @param stateId drawn at random when the host's state is created; it outlives reboots, and so does
 *     the sequence of its records
 * @param number counts the epochs of that state from 1
 */
public record Epoch(String stateId, int number, Moment start) {
  public boolean isSameAs(Epoch other) {
    return number == other.number && stateId.equals(other.stateId);
  }
}
