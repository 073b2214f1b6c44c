package io.bhealth.web;

import static java.util.Objects.requireNonNull;

import io.bhealth.spool.Parcel;
import io.bhealth.spool.Pass;
import java.time.Clock;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/**
 * Which signed requests the listener takes on: each pass once, at a bounded rate for each sender,
 * and within bounded memory. Each purpose has room of its own, so that none can crowd out another.
 */
final class Admission {
  private static final int A_SECOND_FROM_A_HOST = 50;
  private static final int A_SECOND_FROM_A_USER = 10;
  private static final int LARGEST_QUESTION = 1 << 20;
  private static final int ROOM_BYTES = 32 << 20;

  /** A request counts as this much at least, so that room is also a bound on their number. */
  private static final int LEAST_BYTES = 32 << 10;

  private static final int AT_ONCE_FROM_A_USER = 4;

  private final Clock clock;
  private final Map<Pass.Purpose, Integer> bytes = new EnumMap<>(Pass.Purpose.class);
  private final Map<String, Integer> thisSecond = new HashMap<>();
  private final Map<String, Integer> asking = new HashMap<>();

  private final Map<Pass.Purpose, UsedPasses> used = new EnumMap<>(Pass.Purpose.class);
  private long second;

  Admission(Clock clock) {
    this.clock = clock;
    for (Pass.Purpose purpose : Pass.Purpose.values()) {
      used.put(purpose, new UsedPasses(clock.instant()));
    }
  }

  /** Returns what gives the request's room back. */
  synchronized Runnable admit(Pass pass, Pass.Purpose purpose) {
    boolean question = purpose == Pass.Purpose.QUESTION;
    int most = question ? LARGEST_QUESTION : purpose == Pass.Purpose.NOTICE ? 0 : Parcel.MOST_BYTES;
    if (pass.length() > most) {
      throw new Refusal(413, "the request is over " + most + " bytes");
    }
    long now = clock.instant().getEpochSecond();
    UsedPasses passes = requireNonNull(used.get(purpose));
    passes.requireFresh(pass, now);
    if (now != second) {
      second = now;
      thisSecond.clear();
    }
    if (thisSecond.merge(purpose + " " + pass.sender(), 1, Integer::sum)
            > (question ? A_SECOND_FROM_A_USER : A_SECOND_FROM_A_HOST)
        || (question && asking.getOrDefault(pass.sender(), 0) == AT_ONCE_FROM_A_USER)) {
      throw new Refusal(429, "too many requests from one sender; try again in a moment");
    }
    int size = Math.max(LEAST_BYTES, pass.length());
    if (bytes.getOrDefault(purpose, 0) + size > ROOM_BYTES || passes.isFull()) {
      throw busy();
    }
    passes.add(pass);
    count(pass, purpose, size);
    return () -> count(pass, purpose, -size);
  }

  static Refusal busy() {
    return new Refusal(503, "the poller is busy");
  }

  private synchronized void count(Pass pass, Pass.Purpose purpose, int size) {
    bytes.merge(purpose, size, Integer::sum);
    if (purpose == Pass.Purpose.QUESTION) {
      asking.merge(pass.sender(), Integer.signum(size), Integer::sum);
      asking.remove(pass.sender(), 0);
    }
  }
}
