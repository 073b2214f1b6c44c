package io.bhealth.config;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/**
 * A mapping of the file. A key is known because a reader asked for it, so ask for every key,
 * whatever the others hold. Letter case, and - for _, make no difference.
 */
final class Section {
  private final Reading reading;
  private final String name;
  private final Map<String, NodeTuple> entries = new LinkedHashMap<>();
  private final Set<String> asked = new LinkedHashSet<>();

  Section(Reading reading, String name, List<NodeTuple> tuples) {
    this.reading = reading;
    this.name = name;
    for (NodeTuple tuple : tuples) {
      if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
        reading.mistake(tuple.getKeyNode(), "a key must be a plain word");
        continue;
      }
      NodeTuple first = entries.putIfAbsent(fold(key.getValue()), tuple);
      if (first != null) {
        reading.mistake(
            key,
            Value.shown(nameOf(key.getValue()))
                + " is given twice, first on line "
                + Reading.lineOf(first.getKeyNode()));
      }
    }
  }

  Value get(String key) {
    asked.add(key);
    NodeTuple entry = entries.get(key);
    return new Value(reading, nameOf(key), entry == null ? null : entry.getValueNode());
  }

  Section section(String key) {
    return get(key).section();
  }

  String name() {
    return name;
  }

  String nameOf(String key) {
    return name.isEmpty() ? key : name + "." + key;
  }

  Set<String> asked() {
    return asked;
  }

  /** The keys that are in the file and that no reader wanted, each with its node. */
  Map<String, Node> unasked() {
    Map<String, Node> unasked = new LinkedHashMap<>();
    for (Map.Entry<String, NodeTuple> entry : entries.entrySet()) {
      if (!asked.contains(entry.getKey())) {
        unasked.put(entry.getKey(), entry.getValue().getKeyNode());
      }
    }
    return unasked;
  }

  static String fold(String word) {
    return word.toLowerCase(Locale.ROOT).replace('-', '_');
  }
}
