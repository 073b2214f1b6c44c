package io.bhealth.poller;

import io.bhealth.judge.CableBlame;
import io.bhealth.model.Finding;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Keeps what is held against cables. */
final class CableFaultFiler {
  private CableFaultFiler() {}

  /** The findings are of one host, worst first. */
  static void file(Tables tables, String host, List<Finding> findings, Instant now) {
    List<Finding> held =
        new ArrayList<>(CableBlame.of(findings, since -> tables.hostChanges().since(host, since)));
    // Of several of one kind, the last noted stays.
    Collections.reverse(held);
    held.forEach(finding -> tables.cableFaults().note(finding, now));
  }
}
