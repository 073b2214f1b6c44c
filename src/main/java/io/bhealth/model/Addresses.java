package io.bhealth.model;

import java.util.List;

/**
 * What other hosts reach a host by. They serve only to tell which host a job's output means, so a
 * change of them is no news.
 *
 * @param lids those of the ports that are not down
 * @param ips as the kernel lists them: IPv4 with dots, and IPv6 as 32 hex digits
 */
@Internal
public record Addresses(List<Integer> lids, List<String> ips) {
  public static final Addresses NONE = new Addresses(List.of(), List.of());
}
