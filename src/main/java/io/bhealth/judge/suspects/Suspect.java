package io.bhealth.judge.suspects;

import io.bhealth.model.NaturalOrder;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A host or cable, and all that speaks against it, the strongest first. */
public record Suspect(Subject subject, List<Sign> signs) {
  /** Gathers signs by what they point at, the highest score first. */
  public static List<Suspect> ranked(List<Sign> signs) {
    Map<Subject, List<Sign>> bySubject =
        signs.stream()
            .sorted(Comparator.comparingDouble(Sign::margin).reversed().thenComparing(Sign::words))
            .collect(Collectors.groupingBy(Sign::subject));
    return bySubject.entrySet().stream()
        .map(entry -> new Suspect(entry.getKey(), entry.getValue()))
        .sorted(
            Comparator.comparingDouble(Suspect::score)
                .reversed()
                .thenComparing(suspect -> suspect.subject().name(), NaturalOrder::compare))
        .toList();
  }

  /** Each kind of sign counts once, since both ends of a cable may tell of one fault. */
  public double score() {
    Map<Sign.Kind, Double> strongest = new EnumMap<>(Sign.Kind.class);
    signs.forEach(sign -> strongest.merge(sign.kind(), sign.weight(), Math::max));
    return strongest.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  public LocalDate lastSeen() {
    return signs.stream()
        .map(sign -> sign.days().last())
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }
}
