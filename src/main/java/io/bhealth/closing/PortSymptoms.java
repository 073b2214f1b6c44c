package io.bhealth.closing;

import io.bhealth.model.PortName;
import io.bhealth.model.Symptom;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What each port has shown. Its spent symptoms count only where they are asked for. */
final class PortSymptoms {
  private record Place(String host, PortName port) {
    static Place of(Symptom symptom) {
      return new Place(symptom.host(), symptom.port());
    }
  }

  private final Map<Place, List<Symptom>> byPlace;
  private final Map<Place, List<Symptom>> spentByPlace;

  PortSymptoms(List<Symptom> all, List<Symptom> spent) {
    this.byPlace = all.stream().collect(Collectors.groupingBy(Place::of));
    this.spentByPlace = spent.stream().collect(Collectors.groupingBy(Place::of));
  }

  static long countPorts(List<Symptom> symptoms) {
    return symptoms.stream().map(Place::of).distinct().count();
  }

  Stream<Symptom> onItsPort(Symptom symptom) {
    return byPlace.getOrDefault(Place.of(symptom), List.of()).stream();
  }

  Stream<Symptom> earlier(Symptom symptom) {
    return onItsPort(symptom).filter(other -> precedes(other, symptom));
  }

  Stream<Symptom> earlierSpentOrNot(Symptom symptom) {
    return Stream.concat(
            onItsPort(symptom), spentByPlace.getOrDefault(Place.of(symptom), List.of()).stream())
        .filter(other -> precedes(other, symptom));
  }

  private static boolean precedes(Symptom other, Symptom symptom) {
    return other.kind().isLike(symptom.kind())
        && other.seen().isBefore(symptom.seen())
        && !other.seen().isAfter(symptom.since());
  }
}
