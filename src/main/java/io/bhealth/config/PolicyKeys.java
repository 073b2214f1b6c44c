package io.bhealth.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** The keys that decide which hosts close. */
public final class PolicyKeys {
  private static final Pattern POLICY =
      Pattern.compile("mode|links|groups|host\\.exclude_devices|(limits|closing)\\..*");

  private PolicyKeys() {}

  /** Those that the live file sets and the other leaves at their defaults. */
  public static List<String> leftOut(Path live, Path other) throws ConfigException {
    List<String> kept = keys("", YamlDocument.read(other));
    return keys("", YamlDocument.read(live)).stream()
        .filter(key -> POLICY.matcher(key).matches() && !kept.contains(key))
        .toList();
  }

  /** The keys at the top level that have a value. */
  static Set<String> given(Path file) throws ConfigException {
    Set<String> given = new HashSet<>();
    if (YamlDocument.read(file) instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        if (entry.getKeyNode() instanceof ScalarNode word
            && !entry.getValueNode().getTag().equals(Tag.NULL)) {
          given.add(Section.fold(word.getValue()));
        }
      }
    }
    return given;
  }

  private static List<String> keys(String prefix, @Nullable Node node) {
    List<String> keys = new ArrayList<>();
    if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        if (entry.getKeyNode() instanceof ScalarNode word) {
          String key = prefix + Section.fold(word.getValue());
          keys.add(key);
          if (prefix.isEmpty()) {
            keys.addAll(keys(key + ".", entry.getValueNode()));
          }
        }
      }
    }
    return keys;
  }
}
