package io.bhealth.window;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.ResetScope;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One port's running totals. They only go up, and never by more than the true rise.
 *
 * @param pciAddress tells when the port's name has passed to another adapter
 * @param beforeZeros while traffic reads 0: what it and other counters fell to 0 from
 */
public record PortOdometer(
    @Nullable String pciAddress,
    Map<String, Register> registers,
    @Internal Map<String, Long> beforeZeros) {
  static final PortOdometer NEW = new PortOdometer(null, Map.of());

  public PortOdometer(@Nullable String pciAddress, Map<String, Register> registers) {
    this(pciAddress, registers, Map.of());
  }

  /** What the host itself did to the port since it was last read. */
  record OwnReset(ResetScope scope, boolean succeeded) {}

  /** How much of the port someone cleared. */
  private enum Cleared {
    NOTHING,
    ERRORS,
    EVERYTHING;

    boolean covers(String counter) {
      return (this == EVERYTHING && !Counter.isFromSource(counter))
          || (this == ERRORS && Registers.isResettable(counter));
    }
  }

  Map<String, Count> traffic() {
    Map<String, Count> traffic = new TreeMap<>();
    registers.forEach(
        (name, register) -> {
          if (Counter.roleOf(name) == Counter.Role.TRAFFIC) {
            traffic.put(name, register.count());
          }
        });
    return traffic;
  }

  /** A port that is gone comes back with its driver reloaded. */
  PortOdometer unread(Mark previous, boolean gone) {
    Map<String, Register> next = new TreeMap<>();
    registers.forEach((name, register) -> next.put(name, register.unread(previous, gone)));
    return new PortOdometer(pciAddress, next, beforeZeros);
  }

  PortOdometer aboutToBeReset(ResetScope scope) {
    Map<String, Register> next = new TreeMap<>();
    registers.forEach(
        (name, register) -> next.put(name, scope.covers(name) ? register.suspected() : register));
    return new PortOdometer(pciAddress, next, beforeZeros);
  }

  PortOdometer advance(Reading reading, Mark previous, Moment now, @Nullable OwnReset own) {
    String address = reading.status().pciAddress();
    boolean afresh = pciAddress != null && address != null && !address.equals(pciAddress);
    Map<String, Long> resumed = isBackFromFalseZeros(reading) ? beforeZeros : Map.of();
    Cleared cleared = cleared(reading, previous, now, own);
    Set<String> names = new LinkedHashSet<>(registers.keySet());
    names.addAll(reading.values().keySet());
    names.addAll(reading.unreadable());

    Map<String, Register> next = new LinkedHashMap<>();
    for (String name : names) {
      Register before = registers.getOrDefault(name, Register.NEW);
      if (own != null && Counter.isFromSource(name)) {
        // Only the port's own files are read again after a reset.
        next.put(name, before);
        continue;
      }
      if (afresh || resumed.containsKey(name)) {
        Count count = before.count();
        before =
            new Register(
                new Count(count.total(), count.doubts() + 1, count.status()),
                afresh ? null : resumed.get(name),
                false,
                null);
      }
      Long value = reading.values().get(name);
      next.put(
          name,
          value == null
              ? Counter.isPeriodic(name) && !reading.unreadable().contains(name)
                  ? before.notDue(previous)
                  : before.unread(previous, cleared.covers(name))
              : step(name, before, value, cleared, own, elapsed(before, previous, now)));
    }
    return new PortOdometer(
        address != null ? address : pciAddress, next, beforeZerosAfter(reading));
  }

  /** What the counters stood at before they read 0, as those of a device that hiccups do. */
  private Map<String, Long> beforeZerosAfter(Reading reading) {
    Map<String, Long> raws = new TreeMap<>(beforeZeros);
    for (Map.Entry<String, Long> read : reading.values().entrySet()) {
      if (read.getValue() != 0 && beforeZeros.containsKey(read.getKey())) {
        return Map.of();
      }
      Register before = registers.getOrDefault(read.getKey(), Register.NEW);
      if (read.getValue() == 0 && before.fellTo(0)) {
        raws.put(read.getKey(), before.raw());
      }
    }
    return raws.containsKey(Counter.XMIT_DATA) ? raws : Map.of();
  }

  /** Every one of them is back where it was, or further: so nothing was cleared. */
  private boolean isBackFromFalseZeros(Reading reading) {
    for (Map.Entry<String, Long> before : beforeZeros.entrySet()) {
      if (Long.compareUnsigned(
              reading.values().getOrDefault(before.getKey(), 0L), before.getValue())
          < 0) {
        return false;
      }
    }
    return !beforeZeros.isEmpty();
  }

  private static Register step(
      String name,
      Register before,
      long value,
      Cleared cleared,
      @Nullable OwnReset own,
      Duration elapsed) {
    boolean pinned = Registers.isPinned(name, value);
    Long raw = before.raw();
    if (raw == null) {
      return before.read(value, 0, false, pinned);
    }
    boolean fell = before.fellTo(value);
    boolean readJustBeforeReset =
        own != null && before.lastRead() == null && own.scope().covers(name);
    if (readJustBeforeReset && requireNonNull(own).succeeded()) {
      // If it did not fall, either the reset missed it, or it has already climbed back.
      boolean ambiguous = !fell && raw != 0 && (value != raw || cleared != Cleared.NOTHING);
      return before.read(value, fell ? value : value - raw, ambiguous || pinned, pinned);
    }
    boolean mayBeReset = cleared.covers(name) || (before.suspect() && !readJustBeforeReset);
    if (!fell) {
      boolean stopped = pinned || Registers.isPinned(name, raw);
      return before.read(value, value - raw, mayBeReset || stopped, pinned);
    }
    OptionalLong wrap =
        mayBeReset ? OptionalLong.empty() : Registers.wrap(name, raw, value, elapsed);
    return before.read(value, wrap.orElse(value), wrap.isEmpty(), pinned);
  }

  /** One counter's fall casts doubt on its like: they may have been cleared, and climbed back. */
  private Cleared cleared(Reading reading, Mark previous, Moment now, @Nullable OwnReset own) {
    Cleared cleared = Cleared.NOTHING;
    for (Map.Entry<String, Long> entry : reading.values().entrySet()) {
      String name = entry.getKey();
      Register before = registers.getOrDefault(name, Register.NEW);
      // A site's own counter may be a gauge, and a source's is cleared by itself.
      if (!before.fellTo(entry.getValue())
          || Counter.named(name).isEmpty()
          || Counter.isFromSource(name)) {
        continue;
      }
      if (own != null && own.scope() == ResetScope.WAIT && own.scope().covers(name)) {
        continue;
      }
      long raw = requireNonNull(before.raw());
      if (Registers.isResettable(name)) {
        cleared = Cleared.ERRORS;
      } else if (Registers.wrap(name, raw, entry.getValue(), elapsed(before, previous, now))
          .isEmpty()) {
        return Cleared.EVERYTHING;
      }
    }
    return cleared;
  }

  private static Duration elapsed(Register register, Mark previous, Moment now) {
    return now.since(Objects.requireNonNullElse(register.lastRead(), previous).at());
  }
}
