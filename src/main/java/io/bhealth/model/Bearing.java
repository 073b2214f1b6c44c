package io.bhealth.model;

/** What a fault on one of a job's hosts or routes has to do with the job. */
@Internal
public enum Bearing {
  /** It was on a link that the job used or needed, while the job ran. */
  DIRECT,
  /** The same, and the rest of the evidence says that the job failed of it. */
  DECISIVE,
  /** It may lie outside the job's time, or the traffic there may all be other jobs'. */
  UNSURE,
  /** The job did not use that port, so the fault is only the host's. */
  UNUSED_PORT,
  /** It follows from something other than the network. */
  EXPLAINED,
  /** It foretells a fault, and has lost no packet. */
  MARGIN
}
