package io.bhealth.model.json;

import io.bhealth.model.HostMembers;
import io.bhealth.model.Internal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** {@link HostMembers}. */
@Internal
public final class HostMembersJson {
  private HostMembersJson() {}

  public static Map<String, Object> write(HostMembers members) {
    return new TreeMap<>(members.byPattern());
  }

  public static HostMembers read(Fields json) {
    Map<String, List<String>> byPattern = new TreeMap<>();
    for (String pattern : json.names()) {
      byPattern.put(pattern, json.texts(pattern));
    }
    return new HostMembers(byPattern);
  }
}
