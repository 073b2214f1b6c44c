package io.bhealth.ib;

import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.PortStatus;
import java.io.IOException;
import java.time.Duration;

/** A source that runs a program for each port. It is too slow for a hook, and changes nothing. */
@Internal
public interface PortProgram {
  boolean suits(PortStatus port);

  /** Throws with the reason if it learnt nothing. */
  ProgramReading read(PortStatus port, Moment now, Duration time) throws IOException;
}
