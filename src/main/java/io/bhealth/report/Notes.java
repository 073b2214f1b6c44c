package io.bhealth.report;

import io.bhealth.judge.suspects.Subject;
import io.bhealth.model.HostNote;
import io.bhealth.model.Internal;
import io.bhealth.model.fabric.Cable;
import io.bhealth.store.HostNotes;
import io.bhealth.store.Tables;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** People's notes that nobody has cleared, oldest first. */
@Internal
public final class Notes {
  public static final Notes NONE = new Notes(Map.of());

  private final Map<String, List<HostNote>> showing;

  private Notes(Map<String, List<HostNote>> showing) {
    this.showing = showing;
  }

  public static Notes read(Tables tables) {
    return new Notes(new HostNotes(tables).showing());
  }

  /** A host's cable has the notes of its host. */
  public List<HostNote> on(Cable cable, @Nullable String host) {
    return under(host == null ? HostNotes.keyOf(cable) : host);
  }

  public List<HostNote> on(Subject suspect) {
    return suspect instanceof Subject.Wire wire ? on(wire.cable(), null) : under(suspect.name());
  }

  private List<HostNote> under(String key) {
    return showing.getOrDefault(key, List.of());
  }
}
