package io.bhealth.answers;

import io.bhealth.campaign.Dice;
import io.bhealth.model.Labels;
import io.bhealth.sim.KernelSays;
import io.bhealth.sim.ProgramFailure;
import java.time.Instant;
import java.util.List;

/** What the kernel log, mlxlink and ethtool show of a network that costs no job anything. */
final class FalseAlarms {
  private final Site site;
  private final Agenda agenda;

  FalseAlarms(Site site) {
    this.site = site;
    this.agenda = site.agenda;
  }

  /** From before bhealth was installed. */
  void logOldFaults(Dice dice) {
    for (Host host : site.hosts) {
      if (dice.chance(0.1)) {
        Instant time = Agenda.instant(-(int) dice.logUniform(2 * 60, 70 * 60) * Agenda.MINUTE);
        KernelSays.recoveredFault(dice.oneOf(host.links).port.pciAddress())
            .forEach(line -> host.sim.log(time, line));
      }
    }
  }

  void onOneHost(Dice dice) {
    Host host = dice.oneOf(site.hosts);
    String device = dice.oneOf(host.links).port.pciAddress();
    List<Runnable> alarms =
        List.of(
            () ->
                log(
                    host,
                    Run.Mishap.MANAGEMENT_ADAPTER_FAILS,
                    1,
                    dice.oneOf(KernelSays.hangs(host.managementAdapter()))),
            () ->
                log(
                    host,
                    Run.Mishap.RECOVERED_TIMEOUT,
                    dice.between(1, 5),
                    KernelSays.recoveredTimeout(device)),
            () ->
                log(
                    host,
                    Run.Mishap.REFUSED_COMMANDS,
                    dice.between(2, 12),
                    KernelSays.refusedAccess(device, 30)),
            () -> log(host, Run.Mishap.SLOT_POWER, 1, KernelSays.slotPower(device)),
            () ->
                log(
                    host,
                    Run.Mishap.CORRECTED_PCIE_ERRORS,
                    dice.between(1, 12),
                    KernelSays.correctedPcieError(device)),
            () ->
                log(
                    host,
                    Run.Mishap.FORGED_LINES,
                    dice.between(1, 5),
                    KernelSays.forgeries(device)),
            () -> loseRecords(host, (long) dice.logUniform(10, 1e5)),
            () -> highRawBer(dice.oneOf(withPrograms(dice).links), dice),
            () -> clear(withPrograms(dice)),
            () -> failPrograms(withPrograms(dice), dice));
    dice.oneOf(alarms).run();
  }

  /** One workload keeps the firmware of all its hosts busy for too long, and they then go on. */
  void sharedCommandTimeout(Dice dice) {
    int count = dice.between(8, 32);
    int first = dice.between(0, site.hosts.size() - count);
    int minutes = dice.between(1, 3);
    for (Host host : site.hosts.subList(first, first + count)) {
      List<String> lines = KernelSays.commandTimeout(host.links.get(0).port.pciAddress());
      agenda.after(
          dice.between(0, 30), () -> log(host, Run.Mishap.SHARED_COMMAND_TIMEOUT, minutes, lines));
    }
  }

  /** The switch pauses a busy RoCE port, or the port the switch. */
  void pauses(Dice dice) {
    Link link = dice.oneOf(site.links().stream().filter(Link::isRoce).toList());
    String statistic = dice.oneOf(List.of("rx_prio3_pause_duration", "tx_prio3_pause_duration"));
    long micros = (long) (dice.logUniform(0.01, 0.8) * 60e6);
    eachMinute(
        dice.between(1, 20),
        () -> {
          if (link.isUp() && link.load() > 0) {
            link.cable().raise(statistic, micros);
            note(link.host, Run.Mishap.PAUSE_TIME);
          }
        });
  }

  private void log(Host host, Run.Mishap mishap, int minutes, List<String> lines) {
    eachMinute(
        minutes,
        () -> {
          host.log(lines);
          note(host, mishap);
        });
  }

  private void loseRecords(Host host, long records) {
    host.sim.loseKernelRecords(records);
    log(host, Run.Mishap.LOST_RECORDS, 1, KernelSays.firewall());
  }

  /** Correction repairs it all, and it stays so. */
  private void highRawBer(Link link, Dice dice) {
    link.cable().ber(dice.logUniform(1e-7, 1e-4), dice.logUniform(1e-16, 1e-11));
    eachMinute(60, () -> note(link.host, Run.Mishap.HIGH_RAW_BER));
  }

  /** {@code mlxlink --pc} clears what sysfs and ethtool show as well. */
  private static void clear(Host host) {
    for (Link link : host.links) {
      link.cable().clear();
      link.port.foreignReset();
    }
    note(host, Run.Mishap.CLEARED_MLXLINK);
  }

  private void failPrograms(Host host, Dice dice) {
    int minutes = dice.between(10, 60);
    host.willChange();
    host.programFailure = dice.oneOf(List.of(ProgramFailure.values()));
    eachMinute(minutes, () -> note(host, Run.Mishap.FAILING_PROGRAMS));
    agenda.after(minutes * Agenda.MINUTE, () -> host.programFailure = null);
  }

  private Host withPrograms(Dice dice) {
    return dice.oneOf(
        site.hosts.stream()
            .filter(host -> host.hasMlxlink || host.kind == Host.Kind.ROCE)
            .toList());
  }

  private void eachMinute(int minutes, Runnable event) {
    for (int minute = 0; minute < minutes; minute++) {
      agenda.after(minute * Agenda.MINUTE, event);
    }
  }

  private static void note(Host host, Run.Mishap mishap) {
    for (Run run : host.runs) {
      if (!run.mishaps.contains(mishap)) {
        run.note(mishap, Labels.of(mishap) + " on " + host.name);
      }
    }
  }
}
