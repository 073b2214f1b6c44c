package io.bhealth.ib;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.bhealth.exec.Runner;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Internal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What libexec/bhealth-opensm does as root. Whoever can write opensm.conf can have root load a
 * plug-in, so the caller gives only numbers, and sudo's rule gives the file.
 */
@Internal
public final class OpensmHelper {
  static final String SHOW = "show";
  static final String CHECK = "check";
  static final String SET = "set";
  static final String DONE = "done\n";
  static final String REFUSED = "failed: ";

  /** The exit status of a change that cost the fabric its subnet manager. */
  static final int ENDED_OPENSM = 4;

  /** How long OpenSM has to reread its file. */
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final int LONGEST_REQUEST = 4096;
  private static final Pattern CHANGE = Pattern.compile("(\\w+(?: \\d+)?) (\\d{1,5}) (\\d{1,5})");

  /** What to print, and the exit status. */
  public record Answer(String text, int status) {}

  private final Path file;
  private final Opensm opensm;

  public OpensmHelper(Path file, Runner runner) {
    this.file = file.toAbsolutePath();
    this.opensm =
        new LocalOpensm(
            OpensmHost.THIS,
            new OpensmFile(this.file),
            new Reload.Direct(Path.of("/bin/kill")),
            PATIENCE,
            runner,
            () -> {});
  }

  /** Throws only if a change, this or another, may have got part of the way. */
  public Answer answer(InputStream input) throws IOException {
    Map<String, Integer> before = new LinkedHashMap<>();
    Map<String, Integer> after = new LinkedHashMap<>();
    try {
      List<String> lines = linesOf(input);
      if (lines.equals(List.of(SHOW))) {
        return new Answer(DONE + opensm.read().congestionLines(), 0);
      }
      // Whoever could replace a part of the path could have root rewrite some other file.
      Optional<String> breach =
          RootOnly.breach(file, (int) Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
      if (breach.isPresent()) {
        return answer(breach);
      }
      Path directory = file.toRealPath().resolveSibling("");
      if (!Files.isWritable(directory)) {
        return refusal(
            "cannot write " + directory + ": the helper has to run as root, under sudo", 1);
      }
      if (lines.equals(List.of(CHECK))) {
        return answer(opensm.obstacle());
      }
      if (lines.size() < 2 || !lines.get(0).equals(SET)) {
        throw new IllegalArgumentException("the request must be show, check, or set with values");
      }
      lines.subList(1, lines.size()).forEach(line -> parse(line, before, after));
      Optional<String> obstacle = opensm.read().obstacle();
      if (obstacle.isPresent()) {
        return answer(obstacle);
      }
    } catch (IllegalArgumentException e) {
      return answer(Optional.of(String.valueOf(e.getMessage())));
    } catch (IOException e) {
      return answer(Optional.of(FileProblems.describe(e)));
    }
    return change(before, after);
  }

  private Answer change(Map<String, Integer> before, Map<String, Integer> after)
      throws IOException {
    // The file itself is replaced, so it cannot bear the lock.
    try (FileChannel lock =
        FileChannel.open(
            file.toRealPath().resolveSibling(".bhealth-opensm.lock"),
            Set.of(CREATE, WRITE, NOFOLLOW_LINKS),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
      if (!tryLock(lock)) {
        throw new IOException("another bhealth-opensm is changing " + file + "; try again");
      }
      return opensm
          .change(before, after)
          .map(failure -> refusal(failure.reason(), failure.endedOpensm() ? ENDED_OPENSM : 1))
          .orElse(new Answer(DONE, 0));
    }
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException heldByThisProcess) {
      return false;
    }
  }

  private static Answer refusal(String why, int status) {
    return new Answer(REFUSED + why + "\n", status);
  }

  private static Answer answer(Optional<String> problem) {
    return problem.map(why -> refusal(why, 1)).orElse(new Answer(DONE, 0));
  }

  private static List<String> linesOf(InputStream input) throws IOException {
    byte[] request = input.readNBytes(LONGEST_REQUEST + 1);
    if (request.length > LONGEST_REQUEST) {
      throw new IllegalArgumentException("the request is too long");
    }
    return new String(request, ISO_8859_1).lines().toList();
  }

  private static void parse(String line, Map<String, Integer> before, Map<String, Integer> after) {
    Matcher change = CHANGE.matcher(line);
    if (!change.matches()) {
      throw new IllegalArgumentException("each line must be an option, its old and its new number");
    }
    int old = Integer.parseInt(change.group(2));
    int next = Integer.parseInt(change.group(3));
    OpensmOptions.validate(change.group(1), old);
    OpensmOptions.validate(change.group(1), next);
    before.put(change.group(1), old);
    after.put(change.group(1), next);
  }
}
