package io.bhealth.report.text;

import io.bhealth.model.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The wording of a job's report, unfolded, for a page to lay out in its own way.
 *
 * @param heading whose job it is, and when it ran
 * @param links what the links did, apart from the findings
 * @param outcome what was done, and what to do
 */
public record JobWords(
    List<Field> heading, List<Remarked> findings, List<Field> links, List<Field> outcome) {
  /** A label and its lines. */
  public record Field(String label, List<String> lines) {}

  /** A finding, and what its report knows beyond it. */
  public record Remarked(Finding finding, List<String> remarks) {}

  /** The fields that some part of a report writes. */
  static List<Field> fields(Consumer<Sheet> part) {
    List<Field> fields = new ArrayList<>();
    part.accept(
        (label, value) -> {
          if (!label.isEmpty()) {
            fields.add(new Field(label, new ArrayList<>()));
          }
          fields.get(fields.size() - 1).lines().add(value);
        });
    return fields;
  }
}
