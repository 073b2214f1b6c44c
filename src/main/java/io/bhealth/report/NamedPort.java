package io.bhealth.report;

import io.bhealth.model.Internal;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.Tables;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The switch's port that someone has named, and what the last sweep has of it. */
@Internal
public record NamedPort(SwitchPort near, FabricState.Port port) {
  /**
   * Of {@code SWITCH/PORT}.
   *
   * @return empty if the text neither has that form nor names a switch
   * @throws NotFoundException if it names no one port
   */
  public static Optional<NamedPort> find(Tables tables, FabricState state, String text) {
    SwitchName.WithPort place = SwitchName.WithPort.parse(text.strip()).orElse(null);
    if (place == null && state.named(text).isEmpty()) {
      return Optional.empty();
    }
    FabricState.Judged judged = ofSwitch(tables, state, place == null ? text : place.name());
    FabricState.Switch node = judged.node();
    String word = state.argument(node.guid(), node.name());
    String ports = "; `bhealth fabric " + word + "` lists its ports";
    if (place == null) {
      throw new NotFoundException(
          "'%s' is a switch: add a port's number, as in %s/%d%s"
              .formatted(text, word, likeliestPort(judged), ports));
    }
    FabricState.Port port =
        node.port(place.port())
            .orElseThrow(
                () ->
                    new NotFoundException(
                        node.name() + " has no port " + place.port() + " in use" + ports));
    return Optional.of(
        new NamedPort(new SwitchPort(node.guid(), node.name(), port.number()), port));
  }

  /** The one switch that a name or a GUID stands for, or else a {@link NotFoundException}. */
  public static FabricState.Judged ofSwitch(Tables tables, FabricState state, String text) {
    List<FabricState.Judged> found = state.named(text);
    if (found.size() == 1) {
      return found.get(0);
    }
    throw new NotFoundException(
        found.isEmpty()
            ? whyNoSwitch(tables, state, text)
            : "%d switches are named '%s'; give a GUID, such as %s"
                .formatted(found.size(), text, found.get(0).node().guid()));
  }

  public Cable cable() {
    return new Cable(Cable.End.SWITCH, near, port.farSwitch(), Objects.toString(port.peer(), ""));
  }

  private static String whyNoSwitch(Tables tables, FabricState state, String text) {
    Optional<String> host = KnownHosts.find(tables, text);
    if (host.isPresent()) {
      return "'%s' is a host, and no switch; `bhealth host %s` shows its cables"
          .formatted(text, host.get());
    }
    return state.sweep() == null
        ? "no switch is known, since the poller has read no sweep; run `bhealth sweep`"
        : "the last sweep has no switch '" + text + "'; `bhealth fabric --all` lists them";
  }

  private static int likeliestPort(FabricState.Judged judged) {
    return judged.node().ports().stream()
        .min(Comparator.comparing(port -> judged.on(port).isEmpty()))
        .map(FabricState.Port::number)
        .orElse(1);
  }
}
