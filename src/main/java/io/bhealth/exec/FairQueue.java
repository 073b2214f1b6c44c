package io.bhealth.exec;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A bounded queue in which users take turns. Room is always made at the cost of the user who has
 * the most in it.
 *
 * <p>Internal: it may change in any release.
 */
public final class FairQueue<T> {
  private final int perUser;
  private final int inAll;
  private final Map<String, Deque<T>> byUser = new LinkedHashMap<>();
  private int size;

  public FairQueue(int perUser, int inAll) {
    this.perUser = perUser;
    this.inAll = inAll;
  }

  /** Returns what had to make room: the oldest of that user's. */
  public synchronized Optional<T> add(String user, T element) {
    Deque<T> own = byUser.computeIfAbsent(user, unused -> new ArrayDeque<>());
    own.add(element);
    size++;
    notifyAll();
    if (own.size() > perUser) {
      return Optional.of(takeFrom(user));
    }
    return size > inAll ? Optional.of(takeFrom(greediest())) : Optional.empty();
  }

  /** The oldest of the user whose turn it is. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  public synchronized Optional<T> take(Duration patience) throws InterruptedException {
    if (size == 0 && !patience.isZero()) {
      wait(patience.toMillis() + 1);
    }
    return size == 0 ? Optional.empty() : Optional.of(takeFrom(byUser.keySet().iterator().next()));
  }

  public synchronized void remove(String user, T element) {
    Deque<T> own = byUser.get(user);
    if (own != null && own.removeLastOccurrence(element)) {
      size--;
      if (own.isEmpty()) {
        byUser.remove(user);
      }
    }
  }

  public synchronized List<T> all() {
    return byUser.values().stream().flatMap(Deque::stream).toList();
  }

  public synchronized boolean isEmpty() {
    return size == 0;
  }

  private String greediest() {
    return Collections.max(
            byUser.entrySet(), Comparator.comparingInt(user -> user.getValue().size()))
        .getKey();
  }

  /** Sends the user to the back. */
  private T takeFrom(String user) {
    Deque<T> own = Objects.requireNonNull(byUser.remove(user));
    T oldest = own.remove();
    size--;
    if (!own.isEmpty()) {
      byUser.put(user, own);
    }
    return oldest;
  }
}
