package io.bhealth.web;

import io.bhealth.spool.Pass;
import java.time.Instant;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The passes that have been taken, for as long as they are fresh. For one thread. */
final class UsedPasses {
  private static final long FRESH_SECONDS = 60;
  private static final int MOST = 200_000;

  /** By their own time in seconds. */
  private final NavigableMap<Long, Set<Long>> used = new TreeMap<>();

  /** Passes before this may have been taken and forgotten, or taken by an earlier process. */
  private long oldestSecond;

  private int count;

  UsedPasses(Instant start) {
    this.oldestSecond = start.getEpochSecond();
  }

  void requireFresh(Pass pass, long nowSecond) {
    // After the clock was stepped back, the present must still do.
    oldestSecond = Math.min(nowSecond, Math.max(oldestSecond, nowSecond - FRESH_SECONDS));
    Map<Long, Set<Long>> stale = used.headMap(oldestSecond);
    stale.values().forEach(passes -> count -= passes.size());
    stale.clear();
    long signed = pass.time().getEpochSecond();
    if (signed < oldestSecond || signed > nowSecond + FRESH_SECONDS) {
      throw new Refusal(Pass.WRONG_TIME, "the request is stale, or dated in the future");
    }
    if (used.getOrDefault(signed, Set.of()).contains(mark(pass))) {
      throw new Refusal(403, "the request has been made before");
    }
  }

  boolean isFull() {
    return count >= MOST;
  }

  void add(Pass pass) {
    used.computeIfAbsent(pass.time().getEpochSecond(), unused -> new HashSet<>()).add(mark(pass));
    count++;
  }

  private static long mark(Pass pass) {
    return HexFormat.fromHexDigitsToLong(pass.signature(), 0, 16);
  }
}
