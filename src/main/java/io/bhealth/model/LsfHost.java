package io.bhealth.model;

import java.util.Locale;

/**
 * A host as {@code bhosts} lists it.
 *
 * @param status LSF's own word, such as {@code ok} or {@code closed_Adm}
 */
public record LsfHost(String name, String status) {
  public boolean isClosedByAdministrator() {
    return status.equalsIgnoreCase("closed_Adm");
  }

  /** Whether the status word says nothing about an administrative closure, for or against. */
  public boolean hidesClosure() {
    String word = status.toLowerCase(Locale.ROOT);
    return !word.equals("ok") && (!word.startsWith("closed_") || word.equals("closed_lim"));
  }

  /** Whether the host is known not to be closed by any administrator. It may still be full. */
  public boolean isOpen() {
    return !isClosedByAdministrator() && !hidesClosure();
  }
}
