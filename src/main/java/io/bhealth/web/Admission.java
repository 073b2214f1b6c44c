package io.bhealth.web;

import io.bhealth.spool.Parcel;
import io.bhealth.spool.Pass;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Which signed requests the listener takes on: each pass once, at a bounded rate for each sender,
 * and within bounded memory. Each purpose has room of its own, so that none can crowd out another.
 */
final class Admission {
  static final Duration FRESH = Duration.ofSeconds(60);
  static final int A_SECOND_FROM_A_HOST = 50;
  static final int A_SECOND_FROM_A_USER = 10;
  static final int LARGEST_QUESTION = 1 << 20;
  static final int ROOM_BYTES = 32 << 20;

  /** A request counts as this much at least, so that room is also a bound on their number. */
  private static final int LEAST_BYTES = 32 << 10;

  private static final int AT_ONCE_FROM_A_USER = 4;
  private static final int MOST_REMEMBERED = 500_000;

  private final Clock clock;
  private final Map<Pass.Purpose, Integer> bytes = new EnumMap<>(Pass.Purpose.class);
  private final Map<String, Integer> thisSecond = new HashMap<>();
  private final Map<String, Integer> asking = new HashMap<>();

  /** The passes that were taken, by their own time in seconds. */
  private final NavigableMap<Long, Set<Long>> used = new TreeMap<>();

  /** Passes before this may have been taken and forgotten, or taken by an earlier process. */
  private long oldestSecond;

  private int remembered;
  private long second;

  Admission(Clock clock) {
    this.clock = clock;
    this.oldestSecond = clock.instant().getEpochSecond();
  }

  /** Returns what gives the request's room back. */
  synchronized Runnable admit(Pass pass, Pass.Purpose purpose) {
    boolean question = purpose == Pass.Purpose.QUESTION;
    int most = question ? LARGEST_QUESTION : purpose == Pass.Purpose.NOTICE ? 0 : Parcel.MOST_BYTES;
    if (pass.length() > most) {
      throw new Refusal(413, "the request is over " + most + " bytes");
    }
    useUp(pass);
    if (thisSecond.merge(purpose + " " + pass.sender(), 1, Integer::sum)
            > (question ? A_SECOND_FROM_A_USER : A_SECOND_FROM_A_HOST)
        || (question && asking.getOrDefault(pass.sender(), 0) == AT_ONCE_FROM_A_USER)) {
      throw new Refusal(429, "too many requests from one sender; try again in a moment");
    }
    int size = Math.max(LEAST_BYTES, pass.length());
    if (bytes.getOrDefault(purpose, 0) + size > ROOM_BYTES) {
      throw new Refusal(503, "the poller is busy");
    }
    count(pass, purpose, size);
    return () -> count(pass, purpose, -size);
  }

  private synchronized void count(Pass pass, Pass.Purpose purpose, int size) {
    bytes.merge(purpose, size, Integer::sum);
    if (purpose == Pass.Purpose.QUESTION) {
      asking.merge(pass.sender(), Integer.signum(size), Integer::sum);
      asking.remove(pass.sender(), 0);
    }
  }

  private void useUp(Pass pass) {
    long now = clock.instant().getEpochSecond();
    if (now != second) {
      second = now;
      thisSecond.clear();
      // After the clock was stepped back, the present must still do.
      oldestSecond = Math.min(now, Math.max(oldestSecond, now - FRESH.toSeconds()));
      Map<Long, Set<Long>> stale = used.headMap(oldestSecond);
      stale.values().forEach(passes -> remembered -= passes.size());
      stale.clear();
    }
    long signed = pass.time().getEpochSecond();
    if (signed < oldestSecond || signed > now + FRESH.toSeconds()) {
      throw new Refusal(Pass.WRONG_TIME, "the request is stale, or dated in the future");
    }
    if (remembered >= MOST_REMEMBERED) {
      throw new Refusal(503, "the poller is busy");
    }
    if (!used.computeIfAbsent(signed, unused -> new HashSet<>())
        .add(HexFormat.fromHexDigitsToLong(pass.signature(), 0, 16))) {
      throw new Refusal(403, "the request has been made before");
    }
    remembered++;
  }
}
