package io.bhealth.config;

import io.bhealth.model.NamesConfig;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The keys {@code lsf.host_names} and {@code lsf.hook_users}. */
final class NamesSection {
  private static final String NAME = "\\w[\\w.-]{0,254}";
  private static final Pattern ACCOUNT = Pattern.compile("\\w[\\w.@\\\\$-]{0,255}");

  private NamesSection() {}

  static NamesConfig read(Section lsf) {
    return new NamesConfig(
        lsfNames(lsf.get("host_names")), lsf.get("hook_users").words(ACCOUNT, "an account's name"));
  }

  private static Map<String, String> lsfNames(Value table) {
    Map<String, String> names = new HashMap<>();
    for (Map.Entry<String, Value> entry :
        table
            .entries("lines of 'own name: LSF's name', such as n1: n1-ib or \"*\": \"*-ib\"")
            .entrySet()) {
      String own = entry.getKey();
      boolean any = own.equals(NamesConfig.ANY);
      String description =
          any ? "a name with a * for the host's own, such as \"*-ib\"" : "one host's name";
      String name = entry.getValue().text(description);
      if (!any && !own.matches(NAME)) {
        entry.getValue().mistake("the key must be one host's own name, or \"*\" for all");
      } else if (name != null
          && (any != name.contains(NamesConfig.ANY) || !name.replace('*', 'n').matches(NAME))) {
        entry.getValue().expected(description);
      } else if (name != null) {
        names.put(own, name);
      }
    }
    return Map.copyOf(names);
  }
}
