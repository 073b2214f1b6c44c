package io.bhealth.lsf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.exec.LsfConf;
import io.bhealth.exec.Timebox;
import io.bhealth.model.FileProblems;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** {@code lsf.cluster.NAME}: the only place where Lava names its administrators. */
final class ClusterFile {
  // The key is followed by "=", or stands as a table's heading above its value.
  private static final Pattern ADMINISTRATORS =
      Pattern.compile(
          "(?im)^[ \\t]*Begin[ \\t]+Cluster(?:Admins|Manager)\\s+(?:Administrators|Manager)"
              + "(?:[ \\t]*=|\\s+(?!\\s|End\\b))(.*)$");
  private static final Pattern NAME = Pattern.compile("[^\\s()]+");

  private final Client client;
  private final Predicate<String> isGroup;
  private final Timebox reads = new Timebox("LSF's configuration directory", 2);
  private final Timebox lookups = new Timebox("the name service", 2);

  ClusterFile(Client client) {
    this(client, ClusterFile::isGroup);
  }

  ClusterFile(Client client, Predicate<String> isGroup) {
    this.client = client;
    this.isGroup = isGroup;
  }

  /** Accounts and Unix groups, the primary administrator first; never empty. */
  List<String> administrators(Cluster cluster) throws LsfException {
    List<Path> places = client.confPlaces();
    return inTime(reads, () -> read(places, cluster));
  }

  /** Empty if the account is not named, but may be in a group that is. */
  Optional<Boolean> isAdministrator(Cluster cluster, String user) throws LsfException {
    if (user.equals("root")) {
      return Optional.of(true);
    }
    List<String> names = administrators(cluster);
    if (names.contains(user)) {
      return Optional.of(true);
    }
    return inTime(lookups, () -> names.stream().anyMatch(isGroup))
        ? Optional.empty()
        : Optional.of(false);
  }

  private <T> T inTime(Timebox box, Callable<T> work) throws LsfException {
    try {
      return box.call(client.timeout(), work);
    } catch (IOException e) {
      throw new LsfException("cannot learn LSF's administrators: " + FileProblems.describe(e));
    }
  }

  private static List<String> read(List<Path> places, Cluster cluster) throws IOException {
    LsfConf conf = LsfConf.read(places, "set lsf.profile");
    String name = "lsf.cluster." + cluster.name();
    Path file =
        conf.directory("LSF_CONFDIR")
            .map(directory -> directory.resolve(name))
            .orElse(conf.file().resolveSibling(name));
    List<String> names = parse(new String(Files.readAllBytes(file), UTF_8));
    if (names.isEmpty()) {
      throw new IOException(file + " has no ClusterAdmins section that names anyone");
    }
    return names;
  }

  static List<String> parse(String text) {
    return ADMINISTRATORS
        .matcher(text.replaceAll("#.*", "").replaceAll("\\\\\r?\n", " "))
        .results()
        .flatMap(section -> NAME.matcher(section.group(1)).results())
        .map(MatchResult::group)
        .toList();
  }

  /** Lava takes a name for a group only if no account has it. */
  private static boolean isGroup(String name) {
    UserPrincipalLookupService names = FileSystems.getDefault().getUserPrincipalLookupService();
    return !finds(() -> names.lookupPrincipalByName(name))
        && finds(() -> names.lookupPrincipalByGroupName(name));
  }

  private interface Lookup {
    UserPrincipal run() throws IOException;
  }

  private static boolean finds(Lookup lookup) {
    try {
      lookup.run();
      return true;
    } catch (IOException absent) {
      return false;
    }
  }
}
