package io.bhealth.poller;

import io.bhealth.model.Epoch;
import io.bhealth.model.Moment;
import io.bhealth.model.Sample;
import io.bhealth.store.RecordKey;
import io.bhealth.store.Tables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps apart the records of a {@code state_dir} that was put back from a snapshot. Such a host
 * uses its sequence numbers again, so from there on its state is stored under a further id.
 */
final class Restores {
  private static final Pattern RESTORED = Pattern.compile("-restored(\\d{1,9})$");

  private Restores() {}

  /** The sample under the id that it belongs to. A true repeat gets that of its original. */
  static Sample place(Tables tables, Sample sample, Sample newest) {
    if (continues(newest, sample)) {
      return as(sample, generation(newest));
    }
    int known = isOfOneState(sample, newest) ? generation(newest) : 0;
    List<Sample> possible = new ArrayList<>();
    for (int generation = 0; generation <= known || possible.isEmpty(); generation++) {
      Sample placed = as(sample, generation);
      RecordKey key = RecordKey.of(placed);
      if (tables.samples().contains(key)) {
        if (isSameMoment(tables.samples().get(key).at(), sample.at())) {
          return placed;
        }
      } else if (canStandBeside(tables, placed, newest)) {
        possible.add(0, placed);
      }
    }
    Sample placed =
        possible.size() == 1
            ? possible.get(0)
            : Collections.max(
                possible,
                Comparator.comparingLong(
                    one ->
                        tables
                            .samples()
                            .before(RecordKey.of(one))
                            .map(Sample::sequence)
                            .orElse(0L)));
    // Its first step reaches back to the snapshot, over what is counted already. The totals give
    // the rest.
    return generation(placed) > known && sharesOdometer(placed, newest) && isInOrder(newest, placed)
        ? placed.withRises(
            placed.rises().stream()
                .filter(rise -> rise.from().uptime().compareTo(newest.at().uptime()) >= 0)
                .toList())
        : placed;
  }

  /** Whether a sample goes on from another as the records of one state do. */
  static boolean continues(Sample earlier, Sample later) {
    return isOfOneState(earlier, later)
        && later.sequence() > earlier.sequence()
        && isInOrder(earlier, later);
  }

  static boolean isRestored(Sample sample) {
    return generation(sample) > 0;
  }

  static boolean isOfOneState(Sample one, Sample other) {
    return onHost(one.epoch().stateId()).equals(onHost(other.epoch().stateId()));
  }

  /** Whether their totals count from the same start. */
  static boolean sharesOdometer(Sample one, Sample other) {
    return isOfOneState(one, other)
        && one.epoch().number() == other.epoch().number()
        && one.at().bootId().equals(other.at().bootId());
  }

  /** The id as the host has it. */
  static String onHost(String stateId) {
    return RESTORED.matcher(stateId).replaceFirst("");
  }

  private static boolean canStandBeside(Tables tables, Sample sample, Sample newest) {
    if (sample.epoch().stateId().equals(newest.epoch().stateId()) && !continues(sample, newest)) {
      return false;
    }
    // Retention may have taken the record that had this number, but never one newer than the
    // newest.
    return !sample.at().time().isAfter(newest.at().time())
        || !tables.expiry().hasPassed(RecordKey.of(sample));
  }

  /** By epochs and uptime, which no clock can upset. */
  private static boolean isInOrder(Sample earlier, Sample later) {
    return earlier.epoch().number() < later.epoch().number()
        || (sharesOdometer(earlier, later)
            && earlier.at().uptime().compareTo(later.at().uptime()) <= 0);
  }

  private static boolean isSameMoment(Moment one, Moment other) {
    return one.bootId().equals(other.bootId())
        && one.uptime().toMillis() == other.uptime().toMillis();
  }

  private static int generation(Sample sample) {
    Matcher restored = RESTORED.matcher(sample.epoch().stateId());
    return restored.find() ? Integer.parseInt(restored.group(1)) : 0;
  }

  private static Sample as(Sample sample, int generation) {
    Epoch epoch = sample.epoch();
    return generation == 0
        ? sample
        : sample.filedAs(
            sample.host(),
            new Epoch(epoch.stateId() + "-restored" + generation, epoch.number(), epoch.start()));
  }
}
