package io.bhealth.poller;

import io.bhealth.ib.FabricException;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Words;
import io.bhealth.store.StoreException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One of the poller's duties, which fails on its own and is tried again. A problem is logged when
 * it begins and when it ends, not at every try.
 */
public final class Chore {
  private static final Logger LOG = LoggerFactory.getLogger(Chore.class);

  /** The work itself. */
  public interface Work {
    void run() throws IOException, LsfException;
  }

  private final String name;
  private final Work work;
  private @Nullable String problem;

  public Chore(String name, Work work) {
    this.name = name;
    this.work = work;
  }

  /** Says whether it worked. */
  public boolean attempt() {
    try {
      work.run();
    } catch (IOException | LsfException | RuntimeException e) {
      boolean explained =
          e instanceof LsfException || e instanceof StoreException || e instanceof FabricException;
      String problemText =
          e instanceof IOException io
              ? FileProblems.describe(io)
              : explained ? String.valueOf(e.getMessage()) : e.toString();
      String now = Words.printable(problemText);
      if (!now.equals(problem)) {
        LOG.error("{} failed: {}", name, now);
        LOG.debug("where", e);
      }
      problem = now;
      return false;
    }
    if (problem != null) {
      LOG.info("{} works again", name);
      problem = null;
    }
    return true;
  }
}
