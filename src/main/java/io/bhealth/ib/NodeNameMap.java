package io.bhealth.ib;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.FileProblems;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file of lines such as {@code 0x0002c90300b00100 "leaf01"}. It is read here and not by the
 * tools, which may run as root.
 */
public final class NodeNameMap {
  private static final int LARGEST = 16 << 20;
  private static final Pattern ENTRY =
      Pattern.compile("0[xX](\\p{XDigit}{1,16})\\s+(?:\"([^\"]+)\"|([^\"#]+?))\\s*(?:#.*)?");

  private NodeNameMap() {}

  /** Names by node GUID. */
  public static Map<String, String> read(@Nullable Path file) {
    if (file == null) {
      return Map.of();
    }
    Map<String, String> names = new HashMap<>();
    List<String> lines = text(file).replace("\uFEFF", "").lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      Matcher entry = ENTRY.matcher(lines.get(i));
      if (entry.matches()) {
        names.put(Guids.of(entry.group(1)), entry.group(entry.group(2) != null ? 2 : 3));
      } else if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
        throw new FabricException(
            file
                + ":"
                + (i + 1)
                + ": expected a node GUID and a name: 0x0002c90300b00100 \"leaf01\"");
      }
    }
    return names;
  }

  private static String text(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw new FabricException("sweep.node_name_map: " + file + " is larger than 16 MB");
      }
      return new String(bytes, UTF_8);
    } catch (IOException e) {
      throw new FabricException("sweep.node_name_map: " + FileProblems.describe(e));
    }
  }
}
