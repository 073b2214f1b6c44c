package io.bhealth.model;

import java.time.Duration;

/** A row of the {@link Catalogue}: something that a host measures, and what it means. */
@Internal
public sealed interface Signal permits Counter, ObservedSignal {
  /** As in records, under {@code limits}, and in metrics. */
  String name();

  /** The finding that it makes at a limit, which carries the verdict and the advice. */
  FindingKind kind();

  /** The window that a limit is counted over. */
  Duration period();

  /** Whether it may have a {@code fail} limit, and so close the host. */
  boolean canClose();
}
