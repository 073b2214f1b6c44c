package io.bhealth.poller;

import io.bhealth.closing.ClosureNote;
import io.bhealth.store.Store;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * The hosts' notes as one round knows them. A change that changes nothing costs no visit to the
 * store.
 */
final class Notes {
  private final Store store;
  private final Map<String, ClosureNote> notes;

  Notes(Store store) {
    this.store = store;
    this.notes = store.read(tables -> tables.closureNotes().all());
  }

  ClosureNote of(String host) {
    return notes.getOrDefault(host, ClosureNote.NONE);
  }

  /** Those that have a note. */
  List<String> hosts() {
    return List.copyOf(notes.keySet());
  }

  /** Changes some hosts' notes in one transaction. */
  void change(Collection<String> hosts, BiFunction<String, ClosureNote, ClosureNote> change) {
    Map<String, ClosureNote> changed = new HashMap<>();
    for (String host : hosts) {
      ClosureNote next = change.apply(host, of(host));
      if (!next.equals(of(host))) {
        changed.put(host, next);
      }
    }
    if (!changed.isEmpty()) {
      store.update(tables -> changed.forEach(tables.closureNotes()::put));
      notes.putAll(changed);
    }
  }
}
