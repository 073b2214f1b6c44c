package io.bhealth.campaign;

import java.io.IOException;

/** Whatever closes a cell's hosts: bhealth, or a baseline. */
interface Checker {

  /** After the minute's faults and jobs. */
  void afterMinute() throws IOException;

  /** Says whether the job may run. */
  boolean starts(Job job) throws IOException;

  void ends(Job job) throws IOException;

  default void finish() throws IOException {}
}
