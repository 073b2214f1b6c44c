package io.bhealth.poller;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;

/** Starts a command only if the store has just confirmed that this poller leads. */
public record FencedRunner(Store store, Runner runner) implements Runner {
  @Override
  public Outcome run(Command command) {
    try {
      store.confirmLead();
    } catch (StoreException deposed) {
      return new Outcome.Failed("not run: " + deposed.getMessage(), false);
    }
    return runner.run(command);
  }
}
