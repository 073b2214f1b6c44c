package io.bhealth.cli;

import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import java.util.Optional;

/** Finds the sweeps that people name: by id, or by the name of a baseline. */
final class SweepChoice {
  private SweepChoice() {}

  static SweepRow latest(Tables tables) {
    return tables.sweeps().latestOfBothSeries(1).stream()
        .findFirst()
        .orElseThrow(() -> new CommandFailure("no sweep is stored; `bhealth sweep` takes one"));
  }

  static SweepRow find(Tables tables, String idOrName) {
    String word = idOrName.strip();
    Optional<SweepRow> byId =
        word.matches("[0-9]{1,18}") ? tables.sweeps().find(Long.parseLong(word)) : Optional.empty();
    return byId.or(() -> tables.sweeps().named(word))
        .orElseThrow(
            () ->
                new CommandFailure(
                    "no sweep has the id or name '" + word + "'; `bhealth sweep list` lists them"));
  }
}
