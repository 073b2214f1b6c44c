package io.bhealth.evaluator;

import io.bhealth.closing.Coincidence;
import io.bhealth.model.Decision;
import io.bhealth.model.Internal;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.Symptom;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An incident as lists and notifications show it. Its times are by the poller's clock.
 *
 * @param start when the first of its hosts saw it
 * @param end when the last was back; null while it goes on
 * @param what in a few words: {@code links down, 2 times}
 * @param stillOut the hosts whose links have not come back
 * @param switches those that its hosts hang on, as far as sweeps have shown
 */
@Internal
public record IncidentSummary(
    long id,
    Instant start,
    @Nullable Instant end,
    String what,
    List<String> hosts,
    List<String> stillOut,
    List<Symptom.Switch> switches,
    List<Decision> decisions) {
  /** Empty once its symptoms have expired. */
  public static Optional<IncidentSummary> read(Tables tables, long id) {
    List<Symptom> symptoms = tables.incidents().of(id);
    if (symptoms.isEmpty()) {
      return Optional.empty();
    }
    List<String> out =
        hosts(symptoms.stream().filter(symptom -> symptom.ended() == null).map(Symptom::host));
    return Optional.of(
        new IncidentSummary(
            id,
            Collections.min(symptoms.stream().map(Symptom::latest).toList()),
            out.size() >= Coincidence.FEWEST
                ? null
                : Collections.max(
                    symptoms.stream()
                        .map(
                            one ->
                                Objects.requireNonNullElse(one.ended(), one.seen())
                                    .minus(one.skew()))
                        .toList()),
            what(symptoms),
            hosts(symptoms.stream().map(Symptom::host)),
            out,
            symptoms.stream()
                .flatMap(symptom -> Stream.ofNullable(symptom.behind()))
                .distinct()
                .sorted(Comparator.comparing(Symptom.Switch::name, NaturalOrder::compare))
                .toList(),
            tables.decisions().inIncident(id)));
  }

  /** The hosts on which this was decided at some time. */
  public List<String> hostsWith(Decision.Action action) {
    return hosts(
        decisions.stream().filter(decision -> decision.action() == action).map(Decision::host));
  }

  private static String what(List<Symptom> symptoms) {
    List<String> parts = new ArrayList<>();
    List<Long> drops =
        symptoms.stream()
            .filter(symptom -> symptom.kind().isDrop())
            .collect(
                Collectors.groupingBy(
                    symptom -> symptom.host() + " " + symptom.port(), Collectors.counting()))
            .values()
            .stream()
            .sorted()
            .toList();
    if (!drops.isEmpty()) {
      long usual = drops.get(drops.size() / 2);
      parts.add("links down" + (usual > 1 ? " " + usual + " times" : ""));
    }
    if (symptoms.stream().anyMatch(symptom -> symptom.kind() == Symptom.Kind.SLOW)) {
      parts.add("slow links");
    }
    if (symptoms.stream().anyMatch(symptom -> symptom.kind() == Symptom.Kind.ERRORS)) {
      parts.add("physical errors");
    }
    symptoms.stream()
        .map(Symptom::signal)
        .filter(signal -> !signal.isEmpty())
        .distinct()
        .forEach(signal -> parts.add(signal + " in the kernel log"));
    return String.join(", ", parts);
  }

  private static List<String> hosts(Stream<String> names) {
    return names.distinct().sorted(NaturalOrder::compare).toList();
  }
}
