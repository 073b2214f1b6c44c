package io.bhealth.store;

import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.Doubt;
import io.bhealth.congestion.Flow;
import io.bhealth.congestion.Tree;
import io.bhealth.model.Delta;
import io.bhealth.model.Labels;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A window's {@link Congestion} as stored. */
final class CongestionCodec {
  private static final int VERSION = 1;

  private CongestionCodec() {}

  static Map<String, @Nullable Object> write(Congestion window) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("version", VERSION);
    json.put("from_ms", window.from().toEpochMilli());
    json.put("to_ms", window.to().toEpochMilli());
    json.put("bytes", window.deliveredBytes().amountOrNull());
    json.put("at_least", window.deliveredBytes().isLowerBound());
    json.put("load", window.load());
    json.put("trees", Json.list(window.trees(), CongestionCodec::write));
    json.put("unexplained", window.unexplained());
    json.put("unmeasured", window.unmeasured());
    json.put("partial", window.partial());
    json.put("inexact", window.inexact());
    return json;
  }

  static Congestion read(Fields json) {
    if (json.integer("version") != VERSION) {
      throw json.invalid("version", String.valueOf(VERSION));
    }
    return new Congestion(
        json.time("from_ms"),
        json.time("to_ms"),
        json.has("bytes") ? Delta.of(json.number("bytes"), json.flag("at_least")) : Delta.UNKNOWN,
        json.decimalOrNull("load"),
        json.list("trees", CongestionCodec::tree),
        json.integer("unexplained"),
        json.integer("unmeasured"),
        json.flag("partial"),
        json.has("inexact") ? json.integer("inexact") : null);
  }

  private static Map<String, Object> write(Tree tree) {
    return Map.of(
        "root", write(tree.root()),
        "kind", Labels.of(tree.kind()),
        "victims", Json.list(tree.victims(), CongestionCodec::write),
        "victim_count", tree.victimCount(),
        "doubts", Json.list(tree.doubts(), Labels::of));
  }

  private static Tree tree(Fields json) {
    return new Tree(
        flow(json.object("root")),
        json.label("kind", Tree.Kind.class),
        json.list("victims", CongestionCodec::flow),
        json.integer("victim_count"),
        json.texts("doubts").stream().map(label -> Labels.parse(Doubt.class, label)).toList());
  }

  private static Map<String, @Nullable Object> write(Flow flow) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("from", write(flow.from()));
    json.put("to", write(flow.to()));
    json.put("load", flow.load());
    json.put("stalled", flow.stalled());
    json.put("at_least", flow.atLeast());
    return json;
  }

  private static Flow flow(Fields json) {
    return new Flow(
        end(json.object("from")),
        end(json.object("to")),
        json.decimalOrNull("load"),
        json.decimalOrNull("stalled"),
        json.flag("at_least"));
  }

  private static Map<String, Object> write(Flow.End end) {
    return Map.of(
        "guid",
        end.port().node(),
        "port",
        end.port().port(),
        "name",
        end.name(),
        "switch",
        end.onSwitch());
  }

  private static Flow.End end(Fields json) {
    return new Flow.End(
        new FabricEnd(json.text("guid"), json.integer("port")),
        json.text("name"),
        json.flag("switch"));
  }
}
