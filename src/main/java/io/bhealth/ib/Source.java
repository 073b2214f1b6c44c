package io.bhealth.ib;

import io.bhealth.model.Catalogue;
import io.bhealth.model.Internal;

/**
 * Gives signals of the {@link Catalogue} from somewhere other than a port's counter files. It
 * touches files only through the probe, which keeps the deadline, and says nothing of what it
 * cannot read: absent is not zero.
 */
@Internal
public interface Source {
  void read(Probe probe);
}
