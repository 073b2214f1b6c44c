package io.bhealth.poller;

import io.bhealth.model.json.DecisionJson;
import io.bhealth.notify.Notifier;
import io.bhealth.store.Decisions;
import io.bhealth.store.Store;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each closure, hold and opening to {@code notify.command}, once. */
final class Announcer {
  private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);

  private final Store store;
  private final Notifier notifier;

  Announcer(Store store, Notifier notifier) {
    this.store = store;
    this.notifier = notifier;
  }

  void announce() {
    for (Decisions.Stored stored : store.read(tables -> tables.decisions().unannounced())) {
      notifier.send(DecisionJson.write(stored.decision())).ifPresent(LOG::warn);
      store.update(tables -> tables.decisions().markAnnounced(stored.key()));
    }
  }
}
