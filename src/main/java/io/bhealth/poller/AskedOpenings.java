package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.model.LsfHost;
import io.bhealth.model.OpenRequest;
import io.bhealth.store.OpenRequests;
import io.bhealth.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The requests of {@code bhealth open} in one round. Each is for the closure that stood then. */
record AskedOpenings(Store store, Map<String, OpenRequest> byHost) {
  static List<OpenRequest> waitingIn(Store store) {
    return store.read(tables -> new OpenRequests(tables).waiting());
  }

  /** One whose command may have run does not lapse: it is still a person's opening. */
  static AskedOpenings read(Store store, Standings standings, Instant now) {
    AskedOpenings asked = new AskedOpenings(store, new HashMap<>());
    for (OpenRequest request : waitingIn(store)) {
      if (!standings.knows(request.host())) {
        asked.answer(request, "it is now known by another name");
      } else if (standings.closureOf(request.host()) != Closure.OPENING
          && Duration.between(request.time(), now).abs().compareTo(OpenRequest.LAPSES) > 0) {
        asked.answer(request, "the poller did not get to it in time");
      } else {
        asked.byHost.put(request.host(), request);
      }
    }
    return asked;
  }

  /** Call it when LSF's list has been taken in, so that no request outlives its closure. */
  void answerTheSettled(ClosureTracker tracker, Predicate<String> stuck) {
    for (OpenRequest request : List.copyOf(byHost.values())) {
      outcome(request.host(), tracker, stuck).ifPresent(refusal -> answer(request, refusal));
    }
  }

  private void answer(OpenRequest request, String refusal) {
    store.update(tables -> new OpenRequests(tables).answer(request, refusal));
    byHost.remove(request.host());
  }

  private static Optional<String> outcome(
      String host, ClosureTracker tracker, Predicate<String> stuck) {
    Optional<String> objection = tracker.ownership().objection(host);
    LsfHost listed = tracker.roster().joined().get(host);
    return switch (tracker.standings().closureOf(host)) {
      case NONE -> Optional.of("");
      case CLOSING, OPENING -> Optional.empty();
      case SOMEONE_ELSES -> Optional.of(objection.orElse("someone else has it closed"));
      case OURS ->
          objection
              .or(() -> tracker.roster().doubtAbout(host))
              .or(
                  () ->
                      Optional.ofNullable(listed)
                          .filter(LsfHost::hidesClosure)
                          .map(one -> "LSF shows it " + one.status()))
              .or(
                  () ->
                      Optional.of("badmin hopen failed; the poller's log says how")
                          .filter(unused -> stuck.test(host)));
    };
  }
}
