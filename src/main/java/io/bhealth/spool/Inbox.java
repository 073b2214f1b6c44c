package io.bhealth.spool;

import io.bhealth.model.Internal;
import io.bhealth.model.Notice;
import io.bhealth.model.Pulse;
import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import io.bhealth.model.json.SampleJson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The parcels that wait for the store, while their senders wait for a receipt. Nothing here
 * outlasts the process: a sender without a receipt still has its records. One thread reads; any may
 * offer.
 */
@Internal
public final class Inbox implements RecordSource, AutoCloseable {
  /** An urgent parcel waits for one batch at most, so batches are small. */
  private static final int BATCH = 100;

  private static final class Waiting {
    final IdentityHashMap<Delivery, Integer> places = new IdentityHashMap<>();
    final Map<Integer, String> unusable = new TreeMap<>();
    final CompletableFuture<Map<Integer, String>> stored = new CompletableFuture<>();
    final String sender;

    Waiting(String sender) {
      this.sender = sender;
    }

    Rejection rejection(String reason) {
      return new Rejection("a record from " + Words.printable(sender), reason);
    }
  }

  private record Sealed(Notice notice, ByteBuffer bytes) {}

  private final SiteKey key;
  private final Clock clock;
  private final Consumer<Pulse> pulses;
  private final Supplier<Optional<Notice>> notices;
  private final Set<Waiting> urgent = new LinkedHashSet<>();
  private final Set<Waiting> ordinary = new LinkedHashSet<>();
  private final List<Waiting> inHand = new CopyOnWriteArrayList<>();
  private volatile @Nullable Sealed sealed;
  private boolean closed;

  public Inbox(
      SiteKey key, Clock clock, Consumer<Pulse> pulses, Supplier<Optional<Notice>> notices) {
    this.key = key;
    this.clock = clock;
    this.pulses = pulses;
    this.notices = notices;
  }

  /**
   * Completes with the signed receipt, or exceptionally if the records were not stored in time.
   *
   * @throws IllegalArgumentException if the body is no parcel
   */
  public CompletableFuture<byte[]> offer(Pass pass, byte[] body, boolean isUrgent, Duration time) {
    Parcel parcel = Parcel.read(body);
    Waiting waiting = new Waiting(pass.sender());
    for (int place = 0; place < parcel.records.size(); place++) {
      try {
        Sample sample =
            Envelope.open(key, Envelope.Kind.RECORD, parcel.records.get(place), SampleJson::read);
        waiting.places.put(new Delivery(Path.of(Spool.fileName(sample)), sample), place);
      } catch (UnusableFileException e) {
        waiting.unusable.put(place, String.valueOf(e.getMessage()));
      }
    }
    try {
      if (parcel.pulse.length > 0) {
        pulses.accept(Envelope.openPulse(key, parcel.pulse));
      }
    } catch (UnusableFileException e) {
      throw new IllegalArgumentException("its pulse is " + e.getMessage(), e);
    }
    if (parcel.records.isEmpty()) {
      waiting.stored.complete(Map.of());
    } else {
      add(waiting, isUrgent ? urgent : ordinary);
    }
    return waiting
        .stored
        .orTimeout(time.toMillis(), TimeUnit.MILLISECONDS)
        .whenComplete((unusable, failure) -> forget(waiting))
        .thenApply(unusable -> new Receipt(pass.signature(), clock.instant(), unusable).seal(key));
  }

  /** The newest notice, signed. Empty until the first round has ended. */
  public Optional<ByteBuffer> notice() {
    return notices
        .get()
        .map(
            notice -> {
              Sealed last = sealed;
              if (last == null || !last.notice.equals(notice)) {
                last = new Sealed(notice, ByteBuffer.wrap(Envelope.seal(key, notice)));
                sealed = last;
              }
              return last.bytes.asReadOnlyBuffer();
            });
  }

  /** Waits a little for a parcel, and says whether there is one. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  public synchronized boolean await(Duration patience) {
    try {
      if (isEmpty()) {
        wait(patience.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return !isEmpty();
  }

  @Override
  public Batch read(int max, boolean hurried) {
    startOver();
    List<Delivery> deliveries = new ArrayList<>();
    List<Rejection> rejections = new ArrayList<>();
    synchronized (this) {
      List<Waiting> taken = new ArrayList<>();
      Iterator<Waiting> next = (urgent.isEmpty() ? ordinary : urgent).iterator();
      while (next.hasNext() && deliveries.size() + rejections.size() < Math.min(max, BATCH)) {
        Waiting waiting = next.next();
        next.remove();
        taken.add(waiting);
        deliveries.addAll(waiting.places.keySet());
        waiting.unusable.values().forEach(reason -> rejections.add(waiting.rejection(reason)));
      }
      inHand.addAll(taken);
      return new Batch(deliveries, rejections, !isEmpty());
    }
  }

  @Override
  public Rejection setAside(Delivery delivery, String reason) {
    Waiting waiting =
        inHand.stream().filter(one -> one.places.containsKey(delivery)).findFirst().orElseThrow();
    waiting.unusable.put(waiting.places.get(delivery), reason);
    return waiting.rejection(reason);
  }

  @Override
  public List<IOException> removeAll(List<Delivery> deliveries) {
    inHand.forEach(waiting -> waiting.stored.complete(waiting.unusable));
    inHand.clear();
    return List.of();
  }

  @Override
  public void startOver() {
    inHand.forEach(Inbox::fail);
    inHand.clear();
  }

  @Override
  public void close() {
    List<Waiting> left = new ArrayList<>(inHand);
    synchronized (this) {
      closed = true;
      left.addAll(urgent);
      left.addAll(ordinary);
    }
    left.forEach(Inbox::fail);
  }

  private synchronized void add(Waiting waiting, Set<Waiting> queue) {
    if (closed) {
      fail(waiting);
    } else {
      queue.add(waiting);
      notifyAll();
    }
  }

  private synchronized void forget(Waiting waiting) {
    urgent.remove(waiting);
    ordinary.remove(waiting);
  }

  private boolean isEmpty() {
    return urgent.isEmpty() && ordinary.isEmpty();
  }

  private static void fail(Waiting waiting) {
    waiting.stored.completeExceptionally(new IOException("the records were not stored"));
  }
}
