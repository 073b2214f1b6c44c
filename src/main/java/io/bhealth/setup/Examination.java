package io.bhealth.setup;

import io.bhealth.config.ConfigException;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that the doctor found on a host.
 *
 * @param results by the check's name, in the order that they ran
 */
public record Examination(Set<Role> roles, Map<String, Result> results) {
  public static Examination ofUnusableConfig(ConfigException problem) {
    return new Examination(
        Set.of(),
        Map.of(
            "config",
            Result.fail(
                String.join("\n", problem.mistakes()),
                "nothing else can be checked until the configuration can be read")));
  }

  public boolean passed() {
    return count(Result.Status.FAIL) == 0;
  }

  public Map<String, Object> json() {
    List<Object> checks = new ArrayList<>();
    results.forEach(
        (name, result) -> {
          Map<String, @Nullable Object> check = new LinkedHashMap<>();
          check.put("check", name);
          check.put("status", Labels.of(result.status()));
          check.put("message", result.message());
          check.put("remedy", result.remedy());
          checks.add(check);
        });
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("passed", passed());
    json.put("roles", roleLabels());
    json.put("checks", checks);
    return json;
  }

  public String text() {
    List<String> lines = new ArrayList<>();
    if (!roles.isEmpty()) {
      lines.add("Checked as " + String.join(" and ", roleLabels()) + " host (--role overrides).");
      lines.add("");
    }
    results.forEach(
        (name, result) -> {
          String status =
              result.status() == Result.Status.FAIL ? "FAIL" : Labels.of(result.status());
          String margin = String.format("%-8s %-14s", status, name);
          String body =
              result.message() + (result.remedy() == null ? "" : "\n-> " + result.remedy());
          for (String line : body.lines().toList()) {
            lines.add(margin + Words.printable(line));
            margin = " ".repeat(margin.length());
          }
        });
    lines.add("");
    lines.add(
        count(Result.Status.OK)
            + " ok, "
            + count(Result.Status.FAIL)
            + " failed, "
            + Words.count(count(Result.Status.WARN), "warning")
            + ", "
            + count(Result.Status.UNKNOWN)
            + " could not be told");
    return String.join("\n", lines);
  }

  private List<String> roleLabels() {
    return roles.stream().sorted().map(Labels::of).toList();
  }

  private long count(Result.Status status) {
    return results.values().stream().filter(result -> result.status() == status).count();
  }
}
