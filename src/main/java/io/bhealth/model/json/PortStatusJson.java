package io.bhealth.model.json;

import io.bhealth.model.Expectation;
import io.bhealth.model.Labels;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortTraits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@link PortStatus}. */
public final class PortStatusJson {
  private PortStatusJson() {}

  public static Map<String, Object> write(PortStatus port) {
    Map<String, Object> json = writeIdentity(port);
    json.put("infiniband", port.infiniband());
    json.put("link", LinkJson.write(port.link()));
    BestSeenJson.putPcie(json, port.pcie());
    if (port.best() != null) {
      json.put("best", BestSeenJson.write(port.best()));
    }
    if (port.expected() != null) {
      json.put("expected", writeExpectation(port.expected()));
    }
    putTraits(json, port.traits());
    return json;
  }

  static Map<String, Object> writeIdentity(PortStatus port) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("port", port.name().toString());
    Json.putIfPresent(json, "guid", port.guid());
    Json.putIfPresent(json, "pci_address", port.pciAddress());
    return json;
  }

  public static PortStatus read(Fields json) {
    return new PortStatus(
        json.port("port"),
        json.textOrNull("guid"),
        json.textOrNull("pci_address"),
        json.flag("infiniband"),
        LinkJson.read(json.object("link")),
        BestSeenJson.pcie(json),
        json.has("best") ? BestSeenJson.read(json.object("best")) : null,
        json.has("expected") ? readExpectation(json.object("expected")) : null,
        readTraits(json));
  }

  private static Map<String, Object> writeExpectation(Expectation expected) {
    Map<String, Object> json = LinkJson.speed(expected.rateGbps(), expected.width());
    json.put("source", Labels.of(expected.source()));
    Json.putIfPresent(json, "pcie_width", expected.pcieWidth());
    if (expected.onlyWarns()) {
      json.put("only_warns", true);
    }
    if (expected.fdr10()) {
      json.put("fdr10", true);
    }
    return json;
  }

  private static Expectation readExpectation(Fields json) {
    return new Expectation(
        json.label("source", Expectation.Source.class),
        LinkJson.rate(json),
        LinkJson.width(json),
        json.integerOrNull("pcie_width"),
        json.flag("only_warns"),
        json.flag("fdr10"));
  }

  private static void putTraits(Map<String, Object> json, PortTraits traits) {
    if (traits.virtual()) {
      json.put("virtual", true);
    }
    if (traits.rdma() != PortTraits.Rdma.PRESUMED) {
      json.put("rdma", Labels.of(traits.rdma()));
    }
    List<Object> names = new ArrayList<>();
    for (PortTraits.FormerName former : traits.formerNames()) {
      Map<String, Object> name = new LinkedHashMap<>();
      name.put("port", former.name().toString());
      name.put("until_ms", former.until().toEpochMilli());
      names.add(name);
    }
    Json.putIfPresent(json, "former_names", names);
    CableIdJson.put(json, traits.cable());
  }

  private static PortTraits readTraits(Fields json) {
    if (!json.has("virtual")
        && !json.has("rdma")
        && !json.has("former_names")
        && CableIdJson.in(json) == null) {
      return PortTraits.PLAIN;
    }
    return new PortTraits(
        json.flag("virtual"),
        json.has("rdma") ? json.label("rdma", PortTraits.Rdma.class) : PortTraits.Rdma.PRESUMED,
        json.list(
            "former_names",
            former -> new PortTraits.FormerName(former.port("port"), former.time("until_ms"))),
        CableIdJson.in(json));
  }
}
