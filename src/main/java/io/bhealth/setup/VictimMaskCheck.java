package io.bhealth.setup;

import io.bhealth.ib.OpensmOptions;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Compares OpenSM's victim mask with the cabling that the latest sweep found. */
final class VictimMaskCheck {
  private VictimMaskCheck() {}

  /** One mask serves all switches, so a port number that faces any adapter belongs in it. */
  static Result of(Site site, OpensmOptions options) {
    Sweep sweep = latestSweep(site).orElse(null);
    if (sweep == null) {
      return site.config().tuning().apply()
          ? Result.warn(
              "the victim mask cannot be checked, nor anything tuned, without a sweep",
              "run bhealth sweep")
          : Result.skipped("there is no sweep to compare the mask with");
    }
    Set<Integer> toAdapters = new TreeSet<>();
    Set<Integer> toSwitches = new TreeSet<>();
    for (SweptPort port : sweep.ports().values()) {
      if (port.port().onSwitch()) {
        sweep
            .peerOf(port)
            .ifPresent(
                peer -> (peer.port().onSwitch() ? toSwitches : toAdapters).add(port.end().port()));
      }
    }
    List<Integer> missing =
        toAdapters.stream().filter(port -> !options.marksWhileWaiting(port)).toList();
    List<Integer> extra =
        toSwitches.stream()
            .filter(port -> !toAdapters.contains(port) && options.marksWhileWaiting(port))
            .toList();
    if (missing.isEmpty() && extra.isEmpty()) {
      return Result.ok("OpenSM's victim mask has the switch ports that face adapters");
    }
    return Result.warn(
        missing.isEmpty()
            ? "OpenSM's victim mask has switch ports "
                + extra
                + ", which face only switches, so traffic that is merely stuck there is slowed too"
            : "OpenSM's victim mask leaves out switch ports "
                + missing
                + ", which face adapters, so senders to a slow receiver are not slowed",
        "set cc_sw_cong_setting_victim_mask to 0x"
            + toAdapters.stream()
                .map(BigInteger.ONE::shiftLeft)
                .reduce(BigInteger.ZERO, BigInteger::or)
                .toString(16)
            + (options.appliesVictimMask() ? "" : ", and bit 0 of cc_sw_cong_setting_control_map"));
  }

  private static Optional<Sweep> latestSweep(Site site) {
    try (Store store = Store.open(site.config().store())) {
      return store.read(
          tables -> tables.sweeps().latest(1).stream().findFirst().map(tables.sweeps()::topology));
    } catch (StoreException toldByTheStoreCheck) {
      return Optional.empty();
    }
  }
}
