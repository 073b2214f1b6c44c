package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.BestSeen;
import io.bhealth.model.Expectation;
import io.bhealth.model.HostNames;
import io.bhealth.model.Link;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkRule;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.HostEnd;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which host an adapter's port is in. The GUIDs in hosts' records decide. A description is
 * free text that outlives a change of host, so it is used only for a host whose records give no
 * GUID.
 */
public final class AdapterOwners {
  /** {@code n01 mlx5_0} or {@code n01 HCA-1}, but not a factory's {@code MT4129 ConnectX7 ...}. */
  private static final Pattern HOST_AND_DEVICE =
      Pattern.compile("(\\w[\\w.-]*)(?: +(?:(HCA-\\d+)|([a-z]\\w*\\d\\w*)))?");

  /** Two hosts that report one GUID within this of each other cannot be told apart. */
  private static final Duration CONTESTED = Duration.ofHours(1);

  /**
   * A host's word that a port is its own.
   *
   * @param accepted whether {@code check --accept} has ever run there
   */
  public record Claim(String host, PortStatus port, boolean accepted, Instant heard) {}

  private final Map<String, List<Claim>> byGuid;
  private final Set<String> hostsWithGuids;
  private final HostNames names;
  private final LinkPolicy policy;

  public AdapterOwners(List<Claim> claims, Set<String> hosts, LinkPolicy policy) {
    this.byGuid =
        claims.stream()
            .collect(Collectors.groupingBy(claim -> requireNonNull(claim.port().guid())));
    this.hostsWithGuids = claims.stream().map(Claim::host).collect(Collectors.toSet());
    this.names = new HostNames(hosts);
    this.policy = policy;
  }

  public Optional<HostEnd> of(FabricPort adapter) {
    List<Claim> claims = byGuid.get(adapter.portGuid());
    return claims == null ? byDescription(adapter).filter(this::isNotExcluded) : byGuid(claims);
  }

  private Optional<HostEnd> byGuid(List<Claim> claims) {
    Claim latest = Collections.max(claims, Comparator.comparing(Claim::heard));
    if (claims.stream()
            .filter(claim -> claim.heard().plus(CONTESTED).isAfter(latest.heard()))
            .count()
        > 1) {
      return Optional.empty();
    }
    PortStatus port = latest.port();
    // What the site's names mean on a renamed host was settled as its record was filed.
    boolean renamed = !port.traits().formerNames().isEmpty();
    Expectation expected =
        renamed ? speedByRule(port.expected()) : byRule(latest.host(), port.name());
    BestSeen best = port.best();
    if (expected == null && latest.accepted() && best != null) {
      Link link = best.link().believable();
      expected = new Expectation(Expectation.Source.HISTORY, link.rateGbps(), link.width());
    }
    return Optional.of(new HostEnd(latest.host(), PortId.of(port), expected))
        .filter(end -> renamed || isNotExcluded(end));
  }

  private static @Nullable Expectation speedByRule(@Nullable Expectation expected) {
    return expected != null
            && expected.source() == Expectation.Source.RULE
            && (expected.rateGbps() != null || expected.width() != null)
        ? expected
        : null;
  }

  private Optional<HostEnd> byDescription(FabricPort adapter) {
    Matcher form = HOST_AND_DEVICE.matcher(adapter.nodeName().strip());
    if (!form.matches()) {
      return Optional.empty();
    }
    String device = form.group(3);
    // One word alone is a host's name only if there is such a host.
    Optional<String> named =
        form.group(2) == null && device == null ? Optional.empty() : Optional.of(form.group(1));
    PortName port = device == null ? null : new PortName(device, adapter.end().port());
    return names
        .find(form.group(1))
        .or(() -> named)
        .filter(host -> !hostsWithGuids.contains(host) && !host.equals("localhost"))
        .map(
            host ->
                port == null
                    ? new HostEnd(host, null, null, true)
                    : new HostEnd(
                        host,
                        new PortId(port, adapter.portGuid(), null),
                        byRule(host, port),
                        true));
  }

  private @Nullable Expectation byRule(String host, PortName port) {
    List<LinkRule> rules = policy.rulesFor(host);
    return Stream.concat(
            rules.stream().filter(rule -> rule.ports().contains(port)),
            rules.stream().filter(LinkRule::isForAllPorts))
        .findFirst()
        .map(
            rule ->
                speedByRule(
                    new Expectation(Expectation.Source.RULE, rule.rateGbps(), rule.width())))
        .orElse(null);
  }

  private boolean isNotExcluded(HostEnd end) {
    Set<String> excluded = policy.excludedOn(end.host());
    PortId port = end.port();
    // With no device named, it may be the excluded one.
    return port == null
        ? excluded.isEmpty()
        : !excluded.contains(port.name().device()) && !excluded.contains(port.name().toString());
  }
}
