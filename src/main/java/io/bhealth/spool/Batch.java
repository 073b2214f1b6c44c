package io.bhealth.spool;

import java.util.List;

/**
 * One reading of the spool.
 *
 * @param more whether entries were left for the next reading
 */
public record Batch(List<Delivery> deliveries, List<Rejection> rejections, boolean more) {}
