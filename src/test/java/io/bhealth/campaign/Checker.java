package io.bhealth.campaign;

import java.util.Optional;

/** Whatever closes a cell's hosts: bhealth, or a baseline. */
interface Checker {

  /** After the minute's faults and jobs. */
  void afterMinute();

  /** The host's reason to refuse the job, if it has one. */
  Optional<String> starts(Job job, Node node);

  void ends(Job job, Node node);

  /** What it holds of a host now. */
  default String opinionOf(Node node) {
    return "";
  }

  default void finish() {}
}
