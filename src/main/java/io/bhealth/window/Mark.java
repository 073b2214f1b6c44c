package io.bhealth.window;

import io.bhealth.model.Count;
import io.bhealth.model.Moment;
import java.util.Map;

/**
 * When a register was read: the start of its next rise.
 *
 * @param sequence that of the newest record then. A run with a higher one started later
 * @param traffic the port's traffic totals then, which give the rise its load
 */
public record Mark(Moment at, long sequence, Map<String, Count> traffic) {}
