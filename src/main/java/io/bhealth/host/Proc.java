package io.bhealth.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Moment;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host's name, boot and time, all from one directory, so that any directory can be a host. */
public final class Proc {
  private static final Pattern HOST_NAME = Pattern.compile("\\w[\\w.-]{0,254}");
  private static final Pattern BOOT_ID = Pattern.compile("[\\w-]{1,64}");
  private static final Pattern UPTIME = Pattern.compile("\\d{1,10}(?:\\.\\d+)?(?=\\s|$)");
  private static final Pattern BOOT_TIME = Pattern.compile("(?<=^btime )\\d{1,11}$");

  private final Path root;

  public Proc(Path root) {
    this.root = root;
  }

  public String hostName() throws IOException {
    return whole("sys/kernel/hostname", HOST_NAME, "a host name");
  }

  public Moment now() throws IOException {
    String bootId = whole("sys/kernel/random/boot_id", BOOT_ID, "a boot id");
    double seconds = Double.parseDouble(find("uptime", "", UPTIME, "an uptime"));
    Duration uptime = Duration.ofMillis(Math.round(seconds * 1000));
    Instant boot =
        Instant.ofEpochSecond(Long.parseLong(find("stat", "btime ", BOOT_TIME, "btime")));
    return new Moment(bootId, uptime, boot.plus(uptime));
  }

  List<String> ips() {
    return OwnIps.read(root);
  }

  private String whole(String file, Pattern form, String what) throws IOException {
    String line = line(file, "");
    if (!form.matcher(line).matches()) {
      throw missing(file, what);
    }
    return line;
  }

  private String find(String file, String prefix, Pattern form, String what) throws IOException {
    Matcher value = form.matcher(line(file, prefix));
    if (!value.find()) {
      throw missing(file, what);
    }
    return value.group();
  }

  private String line(String file, String prefix) throws IOException {
    try (BufferedReader lines =
        new BufferedReader(new FileReader(root.resolve(file).toFile(), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith(prefix)) {
          return line.strip();
        }
      }
      return "";
    }
  }

  private IOException missing(String file, String what) {
    return new IOException(root.resolve(file) + " does not hold " + what);
  }
}
