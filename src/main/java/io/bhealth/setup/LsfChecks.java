package io.bhealth.setup;

import io.bhealth.lsf.Cluster;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.LsfConfig;
import io.bhealth.model.Words;
import io.bhealth.store.Store;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Checks that the poller can ask LSF and may close hosts, and that the queues run the hooks.
 * Nothing is closed to find out.
 */
final class LsfChecks {
  private static final String NAME_THE_PROFILE =
      "set lsf.profile to LSF's conf/profile.lsf (Volclava's etc/volclava.sh), or lsf.bin_dir to the"
          + " directory of lsid";
  private static final Result UNANSWERED = Result.unknown("needs an answer from LSF", null);

  private final Site site;
  private final LsfCommands lsf;
  private volatile boolean answered;

  LsfChecks(Site site) {
    this.site = site;
    this.lsf = new LsfCommands(site.config().lsf(), site.runner());
  }

  Result reachable() {
    LsfConfig config = site.config().lsf();
    boolean fromPath = config.binDir() == null && config.profile() == null;
    if (fromPath && site.machine().onPath("lsid").isEmpty()) {
      String message = "LSF's commands are not on PATH, and the poller needs them";
      // Someone who is trying the hooks away from any cluster has nothing to mend.
      boolean inUse =
          site.config().closing().enforcesAnywhere()
              || Store.isUrl(site.config().store())
              || Files.exists(Path.of(site.config().store()));
      return inUse
          ? Result.fail(message, NAME_THE_PROFILE)
          : Result.warn(message, NAME_THE_PROFILE);
    }
    try {
      Cluster cluster = lsf.identify();
      answered = true;
      String message =
          "cluster "
              + cluster.name()
              + " has "
              + Words.count(lsf.hosts().size(), "host")
              + " ("
              + cluster.product()
              + ")";
      return fromPath
          ? Result.warn(
              message + ", found through a PATH that systemd will not give", NAME_THE_PROFILE)
          : Result.ok(message);
    } catch (LsfException e) {
      return e.isPermissionDenied()
              && site.machine().isRoot()
              && !site.pollerUser().equals(Machine.ROOT)
          ? Result.unknown("LSF does not answer root", "run doctor as " + site.pollerUser())
          : Result.fail(
              String.valueOf(e.getMessage()), "check that LSF is up, and " + NAME_THE_PROFILE);
    }
  }

  Result administrator() {
    String user = site.pollerUser();
    String subject = "the poller's account, " + user + ", is ";
    String remedy =
        "run the poller as an account under ClusterAdmins in lsf.cluster.<name>, other than root"
            + " (--poller-user names the one to check)";
    if (!answered) {
      return UNANSWERED;
    }
    try {
      return lsf.isAdministrator(user)
          .map(
              is ->
                  is
                      ? Result.ok(subject + "an LSF administrator")
                      : Result.fail(
                          subject + "not an LSF administrator, so it cannot close hosts", remedy))
          .orElse(Result.unknown("LSF does not say whether " + user + " may close hosts", remedy));
    } catch (LsfException e) {
      return Result.unknown(String.valueOf(e.getMessage()), remedy);
    }
  }

  Result queues() {
    return answered
        ? QueueCheck.of(lsf, new HookPaths(site.machine().home(), site.configFile()))
        : UNANSWERED;
  }
}
