package io.bhealth.report;

import io.bhealth.closing.Closure;

/** What a host needs of an administrator. Each host is in one group: the first that fits. */
public enum HostGroup {
  HELD("Held open", "failing, but the cap on closures is reached"),
  CLOSED("Closed", "by bhealth"),
  FAILING("Failing", "and not closed by bhealth"),
  CLOSED_BY_OTHERS("Closed by others", "bhealth leaves their closures alone"),
  UNAVAILABLE("Unavailable", "LSF cannot reach them"),
  SILENT("Silent", "no longer sending records"),
  WARNING("Warning", "under the limits for closing"),
  UNMEASURED("Unmeasured", "wholly or in part"),
  OK("OK", "no fault now"),
  UNWATCHED("Unwatched", "no adapter in use, or not expected to report");

  private final String title;
  private final String meaning;

  HostGroup(String title, String meaning) {
    this.title = title;
    this.meaning = meaning;
  }

  public static HostGroup of(HostSummary host) {
    HostStanding standing = host.standing();
    if (standing.closure().takesRoom()) {
      return CLOSED;
    }
    if (standing.isHeld()) {
      return HELD;
    }
    if (host.health() != HostSummary.Health.FAIL) {
      if (standing.closure() == Closure.SOMEONE_ELSES) {
        return CLOSED_BY_OTHERS;
      } else if (standing.isUnavailable()) {
        return UNAVAILABLE;
      }
    }
    return switch (host.health()) {
      case FAIL -> FAILING;
      case WARN -> host.isSilent() ? SILENT : WARNING;
      case UNKNOWN -> host.isSilent() ? SILENT : UNMEASURED;
      case OK -> OK;
      case UNWATCHED -> UNWATCHED;
    };
  }

  public String title() {
    return title;
  }

  public String meaning() {
    return meaning;
  }
}
