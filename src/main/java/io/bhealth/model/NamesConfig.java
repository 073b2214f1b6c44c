package io.bhealth.model;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What a site says of its names.
 *
 * @param lsfNames LSF's name for a host by its own, in lower case. In that of {@code *}, a star
 *     stands for the host's name without its domain
 * @param hookUsers the accounts that run the hooks for other users' jobs
 */
@Internal
public record NamesConfig(Map<String, String> lsfNames, List<String> hookUsers) {
  public static final NamesConfig NONE = new NamesConfig(Map.of(), List.of());
  public static final String ANY = "*";

  /** The name that the site gives for this very host. */
  public Optional<String> stated(String ownName) {
    return Optional.ofNullable(lsfNames.get(ownName.toLowerCase(Locale.ROOT)))
        .or(() -> Optional.ofNullable(lsfNames.get(HostNames.shortName(ownName))));
  }

  /** The name that the site's pattern makes of it. */
  public Optional<String> derived(String ownName) {
    return Optional.ofNullable(lsfNames.get(ANY))
        .map(form -> form.replace(ANY, HostNames.shortName(ownName)));
  }
}
