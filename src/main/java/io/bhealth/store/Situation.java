package io.bhealth.store;

import io.bhealth.closing.Standing;
import io.bhealth.model.LsfHost;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that a round knew about a host beside its measurements.
 *
 * @param lsfName null if LSF did not list it
 * @param closable whether its status in LSF allowed a closure, our own closure aside
 */
public record Situation(
    String host,
    @Nullable String lsfName,
    boolean closable,
    Instant bootKnownBy,
    Standing standing) {
  public static Situation of(HostRow host, @Nullable LsfHost listed) {
    boolean closable =
        listed != null
            && (listed.isOpen()
                || (listed.isClosedByAdministrator() && host.standing().closure().takesRoom()));
    return new Situation(
        host.name(),
        listed == null ? null : listed.name(),
        closable,
        host.bootKnownBy(),
        host.standing());
  }
}
