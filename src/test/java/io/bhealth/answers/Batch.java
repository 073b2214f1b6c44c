package io.bhealth.answers;

import io.bhealth.campaign.Dice;
import io.bhealth.host.Occasion;
import io.bhealth.model.Caller;
import io.bhealth.model.Labels;
import io.bhealth.sim.KernelSays;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Jobs arrive, wait, run between their hooks, and end, die or are requeued. */
final class Batch {
  private static final int CYCLE = 10;
  private static final int MEAN_ARRIVAL = 11;

  /** Once a job has waited so long, no later job of its queue passes it. */
  private static final int RESERVES_AFTER = 20 * Agenda.MINUTE;

  private static final double HOOK_IS_LOST = 0.005;
  private static final double HOOK_IS_LATE = 0.005;

  final Map<Long, Job> jobs = new HashMap<>();

  private final Site site;
  private final Agenda agenda;
  private final Dice dice;
  private final List<Job> pending = new ArrayList<>();

  Batch(Site site, Dice dice) {
    this.site = site;
    this.agenda = site.agenda;
    this.dice = dice;
    agenda.after(Site.SETTLING, this::submit);
    agenda.every(CYCLE, CYCLE, this::dispatch);
  }

  private void submit() {
    Job job = new Job(jobs.size() + 1L, dice.fork());
    jobs.put(job.id.id(), job);
    enqueue(job);
    if (jobs.size() < site.plan.jobs()) {
      agenda.after(dice.gap(MEAN_ARRIVAL), this::submit);
    }
  }

  private void enqueue(Job job) {
    job.pendingSince = agenda.now();
    pending.add(job);
  }

  /** Shared hosts are packed. Other jobs get free hosts in a row, from anywhere. */
  private void dispatch() {
    Set<Host.Kind> reserved = EnumSet.noneOf(Host.Kind.class);
    for (Job job : List.copyOf(pending)) {
      List<Host> free =
          new ArrayList<>(
              site.hosts.stream()
                  .filter(host -> host.kind == job.queue && host.hasRoom())
                  .toList());
      if (free.size() >= job.size && !reserved.contains(job.queue)) {
        Collections.rotate(free, job.dice.between(0, free.size() - 1));
        if (job.dice.chance(0.7)) {
          free.sort(Comparator.comparing(host -> host.runs.isEmpty()));
        }
        pending.remove(job);
        start(new Run(job, List.copyOf(free.subList(0, job.size)), agenda));
      } else if (agenda.now() - job.pendingSince > RESERVES_AFTER && canRunSoon(job)) {
        reserved.add(job.queue);
      }
    }
  }

  private boolean canRunSoon(Job job) {
    return site.hosts.stream()
            .filter(host -> host.kind == job.queue && host.closure == null)
            .count()
        >= job.size;
  }

  private void start(Run run) {
    Job job = run.job;
    job.runs.add(run);
    job.status = "RUN";
    for (Host host : run.hosts) {
      host.runs.add(run);
      if (host.runs.size() > 1) {
        host.runs.forEach(sharer -> sharer.mishaps.add(Run.Mishap.SHARED_HOST));
      }
      if (host.reporter.isSilent()) {
        run.noteSilence(host);
      }
    }
    for (Host host : hooked(run)) {
      if (job.dice.chance(HOOK_IS_LOST)) {
        run.note(Run.Mishap.LOST_PRE_EXEC, "no pre-exec on " + host.name);
      } else {
        host.reporter
            .hook(new Occasion.JobStart(job.id, caller(job)))
            .ifPresent(reason -> run.note(Run.Mishap.REFUSED, host.name + " refuses"));
      }
    }
    if (run.mishaps.contains(Run.Mishap.REFUSED)) {
      agenda.after(1, () -> finish(run, "PEND"));
    } else {
      agenda.after(job.dice.between(1, 3), () -> work(run));
    }
  }

  private void work(Run run) {
    if (run.mishaps.contains(Run.Mishap.REBOOT)) {
      return;
    }
    Job job = run.job;
    run.setWorking(true);
    int early = job.dice.between(1, job.seconds);
    if (job.dice.chance(job.rails == Job.Rails.NONE ? 0.02 : 0.12)) {
      whileWorking(run, early, () -> kill(run));
    } else if (job.dice.chance(0.08)) {
      whileWorking(run, early, () -> crash(run));
    } else if (job.dice.chance(0.03)) {
      whileWorking(run, early, () -> preempt(run));
    } else {
      whileWorking(
          run,
          job.seconds,
          () -> writeResults(run, job.dice.between(5, 20) * Agenda.MINUTE, false));
    }
    // Some programs give up on a rail that is down, and the others make do without it.
    boolean lacksRail =
        run.hosts.stream()
            .flatMap(host -> run.railsOn(host).stream())
            .anyMatch(link -> !link.isUp());
    if (lacksRail && job.dice.chance(0.7)) {
      whileWorking(run, job.dice.between(2, 20), () -> fail(run, "gives up on a rail"));
    }
  }

  /**
   * A job cannot end well while a host is cut off from its files. If they come back it still has to
   * write them, and if not it is killed.
   */
  private void writeResults(Run run, int secondsLeft, boolean waited) {
    boolean cutOff =
        run.job.storageLoad > 0
            && run.hosts.stream().anyMatch(host -> host.storage().stream().noneMatch(Link::isUp));
    if (!cutOff && waited) {
      whileWorking(run, CYCLE, () -> writeResults(run, secondsLeft, false));
    } else if (!cutOff) {
      finish(run, "DONE");
    } else if (secondsLeft > 0) {
      whileWorking(run, CYCLE, () -> writeResults(run, secondsLeft - CYCLE, true));
    } else {
      fail(run, "hangs on its files");
    }
  }

  /** A bug. The ranks that are left may call the dead one until their retries run out. */
  private void crash(Run run) {
    run.note(Run.Mishap.OWN_CRASH, "crashes by itself");
    if (run.job.dice.chance(0.3)) {
      callInVain(run, run.job.dice.oneOf(run.hosts), true);
    }
    finish(run, "EXIT");
  }

  /**
   * Its peers call the dead rank until their retries run out. Some then hang until a watchdog ends
   * them.
   */
  private void kill(Run run) {
    Dice own = run.job.dice;
    Host host = own.oneOf(run.hosts);
    int pid = own.between(1_000, 4_000_000);
    run.killer =
        host.kind == Host.Kind.GPU && own.chance(0.8)
            ? Run.Killer.XID
            : own.chance(0.7) ? Run.Killer.OUT_OF_MEMORY : Run.Killer.MACHINE_CHECK;
    host.log(
        switch (run.killer) {
          case XID -> KernelSays.xid(own.oneOf(List.of(13, 31, 48, 74, 79, 95, 119)));
          case OUT_OF_MEMORY -> KernelSays.outOfMemory(pid, own.chance(0.5));
          case MACHINE_CHECK -> KernelSays.machineCheck(pid);
        });
    host.tell(Labels.of(run.killer) + " kills a rank of job " + run.job.id + " on " + host.name);
    int calling = run.job.rails == Job.Rails.NONE ? 0 : run.job.patience;
    int hanging = calling > 0 && own.chance(0.25) ? own.between(1, 30) * Agenda.MINUTE : 0;
    whileWorking(run, calling, () -> callInVain(run, host, true));
    whileWorking(run, calling + hanging + own.between(1, 5), () -> fail(run, "exits"));
  }

  private void preempt(Run run) {
    run.tell("is preempted");
    finish(run, "PEND");
  }

  /** Files wait for a link to return. Ranks wait only so long. */
  void linkFell(Link link) {
    for (Run run : link.host.runs) {
      if (run.isWorking() && run.railsOn(link.host).contains(link)) {
        whileWorking(run, 4, () -> callInVain(run, link.host, false));
        whileWorking(
            run,
            run.job.patience,
            () -> {
              if (!link.isUp()) {
                callInVain(run, link.host, true);
                fail(run, "runs out of retries");
              }
            });
      }
    }
  }

  /** LSF hears nothing of a job whose first host is dead until that host is back. */
  void hostCrashed(Host host, int seconds) {
    for (Run run : List.copyOf(host.runs)) {
      boolean dying = run.mishaps.contains(Run.Mishap.REBOOT);
      run.crashed.add(host);
      run.note(Run.Mishap.REBOOT, host.name + " crashes");
      if (!dying) {
        run.setWorking(false);
        boolean first = host == run.hosts.get(0);
        run.job.status = first ? "UNKWN" : run.job.status;
        agenda.after(run.job.patience, () -> callInVain(run, host, true));
        agenda.after(first ? seconds + 1 : run.job.patience, () -> fail(run, "is given up"));
      }
    }
  }

  private void callInVain(Run run, Host lost, boolean toTheEnd) {
    Dice own = run.job.dice;
    List<Host> peers = run.hosts.stream().filter(host -> host != lost).toList();
    if (run.job.rails == Job.Rails.NONE) {
      return;
    }
    for (int calls = own.between(1, 3); calls > 0; calls--) {
      Link link = own.oneOf(run.railsOn(own.oneOf(peers)));
      link.raise("local_ack_timeout_err", own.between(1, 8) * (toTheEnd ? 7L : 1));
      link.raise("req_transport_retries_exceeded", toTheEnd ? own.between(1, 8) : 0);
    }
  }

  /** Half of the jobs are rerunnable, up to a third run. */
  private void fail(Run run, String why) {
    run.tell(why);
    finish(run, run.job.runs.size() < 3 && run.job.dice.chance(0.5) ? "PEND" : "EXIT");
  }

  /** LSF frees the slots, and tells the user, without waiting for post-exec. */
  private void finish(Run run, String status) {
    if (run.end != null) {
      return;
    }
    Job job = run.job;
    if (status.equals("PEND")) {
      site.management.catchUpWith(run);
    }
    run.setWorking(false);
    run.end = agenda.now();
    job.status = status;
    run.hosts.forEach(host -> host.runs.remove(run));
    int lastHook = 0;
    for (Host host : hooked(run)) {
      lastHook = Math.max(lastHook, postExec(run, host));
    }
    if (status.equals("PEND")) {
      agenda.after(lastHook + job.dice.between(5, 120), () -> enqueue(job));
    } else {
      site.users.hearOfEnd(job);
    }
  }

  /** Says in how many seconds the hook runs. A host that crashed has forgotten the job. */
  private int postExec(Run run, Host host) {
    Job job = run.job;
    if (run.crashed.contains(host)) {
      return 0;
    }
    if (job.dice.chance(HOOK_IS_LOST)) {
      run.note(Run.Mishap.LOST_POST_EXEC, "no post-exec on " + host.name);
      return 0;
    }
    int delay = job.dice.between(0, 3);
    if (job.dice.chance(HOOK_IS_LATE)) {
      delay = job.dice.between(10, 120);
      run.note(Run.Mishap.LATE_POST_EXEC, "post-exec " + delay + " s late on " + host.name);
    }
    agenda.after(delay, () -> host.reporter.hook(new Occasion.JobEnd(job.id, caller(job))));
    return delay;
  }

  private void whileWorking(Run run, int seconds, Runnable event) {
    agenda.after(
        seconds,
        () -> {
          if (run.isWorking()) {
            event.run();
          }
        });
  }

  private List<Host> hooked(Run run) {
    return site.plan.hostHooks() ? run.hosts : run.hosts.subList(0, 1);
  }

  private static Caller caller(Job job) {
    return new Caller(job.user, false);
  }
}
