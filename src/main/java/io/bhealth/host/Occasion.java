package io.bhealth.host;

import io.bhealth.model.Caller;
import io.bhealth.model.JobId;
import io.bhealth.model.verify.LoadEnd;
import io.bhealth.model.verify.Trial;
import org.jspecify.annotations.Nullable;

/** Why a sample is taken. */
public sealed interface Occasion {
  /** Between hooks: delivered if there is news, or a heartbeat is due. */
  record Timer() implements Occasion {}

  /** Between hooks, and delivered whatever it shows. */
  record Report() implements Occasion {}

  /** The hardware was changed on purpose: the links as they are now become the best seen. */
  record Accept() implements Occasion {}

  /** A job's hook. */
  sealed interface Hook extends Occasion {
    JobId job();

    Caller caller();

    /** Names one run of the hook, which is recorded once however often it asks. */
    @Nullable String request();
  }

  /** Pre-exec. */
  record JobStart(JobId job, Caller caller, @Nullable String request) implements Hook {
    public JobStart(JobId job, Caller caller) {
      this(job, caller, null);
    }
  }

  /** Post-exec. */
  record JobEnd(JobId job, Caller caller, @Nullable String request) implements Hook {
    public JobEnd(JobId job, Caller caller) {
      this(job, caller, null);
    }
  }

  /** A verification begins, and takes the place of any that is open. */
  record VerifyStart(Trial trial) implements Occasion {}

  /** The verification that the record with this sequence began is over. */
  record VerifyEnd(long sequence, Trial trial, LoadEnd load) implements Occasion {}
}
