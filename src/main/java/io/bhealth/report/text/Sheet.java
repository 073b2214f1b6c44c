package io.bhealth.report.text;

import java.util.List;

/** Takes a report's labelled lines, to lay them out or to keep them. */
interface Sheet {
  /** An empty label continues the field above. */
  void field(String label, String value);

  /** A field of several lines, or nothing if there are none. */
  default void field(String label, List<String> values) {
    for (int i = 0; i < values.size(); i++) {
      field(i == 0 ? label : "", values.get(i));
    }
  }
}
