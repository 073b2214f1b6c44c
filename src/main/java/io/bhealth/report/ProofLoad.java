package io.bhealth.report;

import io.bhealth.config.Home;
import io.bhealth.model.Internal;
import io.bhealth.model.PortName;
import java.time.Duration;

/** The two commands that prove a port's repair: one on the host, and one on any healthy peer. */
@Internal
public record ProofLoad(PortName port, Duration verifyFor) {
  public String onHost() {
    return "sudo "
        + Home.path().resolve("bin/bhealth")
        + " verify --port "
        + port
        + " -- "
        + onPeer()
        + " PEER";
  }

  /** On a fabric of several rails, the peer has to use the same one. */
  public String onPeer() {
    return "ib_write_bw -d "
        + port.device()
        + " -i "
        + port.number()
        + " -b -D "
        + verifyFor.plusMinutes(1).toSeconds();
  }
}
