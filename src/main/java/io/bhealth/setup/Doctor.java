package io.bhealth.setup;

import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.evaluator.PollerStatus;
import io.bhealth.exec.Timebox;
import io.bhealth.host.Programs;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.store.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Runs every check that applies to this host. It changes nothing but for a probe file in the spool,
 * and a check that hangs, as on a dead mount, fails without holding up the rest.
 */
public final class Doctor {
  private interface Check {
    Result run(Site site) throws IOException;
  }

  private static final Duration DEADLINE = Duration.ofSeconds(15);

  private final Site site;
  private final DeliveryChecks delivery;
  private final Map<String, Result> results = new LinkedHashMap<>();

  private Doctor(Site site) {
    this.site = site;
    this.delivery = new DeliveryChecks(site);
  }

  public static Examination examine(Site site) {
    Doctor doctor = new Doctor(site);
    doctor.anyHost();
    doctor.executionHost();
    doctor.managementHost();
    return new Examination(site.roles(), doctor.results);
  }

  /** For a file with mistakes, under which a poller may still be running on its old policy. */
  @Internal
  public static Examination examineUnusable(ConfigException problem, Path file, Instant now) {
    Map<String, Result> results =
        new LinkedHashMap<>(Examination.ofUnusableConfig(problem).results());
    try {
      PollerCheck.find(ConfigFile.storeOf(file))
          .filter(poller -> poller.state() == PollerStatus.State.SERVICE)
          .ifPresent(poller -> results.put("poller", PollerCheck.judge(poller, null, now)));
    } catch (ConfigException | StoreException noStoreToAsk) {
      return Examination.ofUnusableConfig(problem);
    }
    return new Examination(Set.of(), results);
  }

  private void anyHost() {
    check("config", FileChecks::config);
    check("rules", RulesCheck::of);
    check(Role.LOGIN, "questions", unused -> delivery.questions());
    if (site.roles().equals(Set.of(Role.LOGIN))) {
      return;
    }
    check("key", KeyChecks::file);
    check("delivery", unused -> delivery.roundTrip());
    checkSpool();
    check(
        "same-key",
        site.config().spool().isEmpty() ? unused -> delivery.sameKey() : KeyChecks::sameEverywhere);
    check("notice", unused -> SpoolChecks.notice(site, delivery.notice()));
    check("clock", unused -> SpoolChecks.clock(site, delivery));
  }

  /** Either way to the poller is enough. */
  private void checkSpool() {
    Result result =
        site.config().spool().isEmpty()
            ? Result.skipped("spool_dir is off")
            : within(DEADLINE, SpoolChecks::roundTrip);
    results.put(
        "spool",
        result.status() == Result.Status.FAIL && delivery.works()
            ? Result.warn(result.message(), Objects.requireNonNull(result.remedy()))
            : result);
  }

  private void executionHost() {
    check(Role.EXECUTION, "ports", AdapterChecks::ports);
    check(Role.EXECUTION, "gate", unused -> SpoolChecks.gate(site, delivery.notice()));
    check(Role.EXECUTION, "perfquery", AdapterChecks::perfquery);
    SourceChecks sources = new SourceChecks(site);
    check(Role.EXECUTION, "kernel-log", unused -> sources.kernelLog());
    check(Role.EXECUTION, "mlxlink", unused -> sources.mlxlink(), DEADLINE.plus(Programs.LONGEST));
    check(Role.EXECUTION, "ethtool", unused -> sources.ethtool(), DEADLINE.plus(Programs.LONGEST));
    check(Role.EXECUTION, "state-dir", FileChecks::stateDir);
    check(Role.EXECUTION, "hooks", FileChecks::hooks);
    check(Role.EXECUTION, "java", JavaCheck::forHooks);
    check(site.is(Role.LOGIN) ? Role.LOGIN : Role.EXECUTION, "agent", AgentCheck::answers);
    boolean hasAgent = Objects.requireNonNull(results.get("agent")).status() == Result.Status.OK;
    check(Role.EXECUTION, "sudo", unused -> SudoCheck.rule(site, hasAgent));
  }

  private void managementHost() {
    LsfChecks lsf = new LsfChecks(site);
    // Each of these runs up to three commands, with deadlines of their own.
    Duration lsfDeadline = DEADLINE.plus(site.config().lsf().timeout().multipliedBy(3));
    check(Role.MANAGEMENT, "store", StoreCheck::store);
    check(Role.MANAGEMENT, "poller", PollerCheck::of);
    check(Role.MANAGEMENT, "lsf", unused -> lsf.reachable(), lsfDeadline);
    check(Role.MANAGEMENT, "lsf-admin", unused -> lsf.administrator(), lsfDeadline);
    check(Role.MANAGEMENT, "queues", unused -> lsf.queues(), lsfDeadline);
    check(Role.MANAGEMENT, "hosts", HostsCheck::closable);
    check(Role.MANAGEMENT, "notify", NotifyCheck::of);
    check(Role.MANAGEMENT, "sweeps", unused -> SweepChecks.schedule(site, SweepProspect.DEVICES));
    check(Role.MANAGEMENT, "sweep-tools", SweepChecks::tools);
    check(Role.MANAGEMENT, "sweep-access", SweepChecks::access);
    TuningCheck tuning = new TuningCheck(site);
    check(Role.MANAGEMENT, "tuning", unused -> tuning.reload());
    check(Role.MANAGEMENT, "tuning-mode", unused -> tuning.mode());
    check(Role.MANAGEMENT, "victim-mask", unused -> tuning.victimMask());
  }

  private void check(String name, Check check) {
    results.put(name, within(DEADLINE, check));
  }

  private void check(Role role, String name, Check check) {
    check(role, name, check, DEADLINE);
  }

  private void check(Role role, String name, Check check, Duration deadline) {
    results.put(
        name,
        site.is(role)
            ? within(deadline, check)
            : Result.skipped("for " + Labels.of(role) + " hosts"));
  }

  private Result within(Duration deadline, Check check) {
    try {
      return Timebox.call("the check", deadline, () -> check.run(site));
    } catch (Timebox.NoAnswerException e) {
      return Result.fail(
          "no answer in " + Words.duration(deadline), "look for a hung mount or device");
    } catch (IOException e) {
      return Thread.currentThread().isInterrupted()
          ? Result.unknown("interrupted", null)
          : Result.fail(FileProblems.describe(e), "check that path and its permissions");
    }
  }
}
