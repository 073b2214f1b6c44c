package io.bhealth.congestion;

import java.util.List;

/**
 * A job's part in one tree.
 *
 * @param reasons the evidence, then the doubts
 */
public record Part(Role role, Confidence confidence, List<String> reasons) {
  /** A job that feeds a tree suffers from it as well. */
  public enum Role {
    FEEDS,
    SUFFERS
  }
}
