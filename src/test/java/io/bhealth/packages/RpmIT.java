package io.bhealth.packages;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("dist")
class RpmIT {
  private static final String RPM = "rpm --dbpath /run/rpmdb ";

  private Path rpm;

  @BeforeEach
  void find() throws IOException {
    Requires.program("rpm");
    rpm = InstalledSite.built("bhealth-*.rpm");
  }

  @Test
  void holdsTheRightFilesWithTheRightModes() throws IOException {
    try (ScratchMachine machine = new ScratchMachine()) {
      String format =
          "[%{FILEMODES:perms} %{FILEUSERNAME}:%{FILEGROUPNAME} %{FILENAMES} %{FILEFLAGS:fflags}\\n]";
      List<String> files =
          machine.ok(RPM + "-qp --qf \"$1\" $2", format, rpm).lines().map(String::strip).toList();

      assertThat(files)
          .contains(
              "-r--r----- root:root /etc/sudoers.d/bhealth cn",
              "drwxr-xr-x root:root /opt/bhealth",
              "-rwxr-xr-x root:root /opt/bhealth/lsf-hooks/pre-exec",
              "-rwxr-xr-x root:root /opt/bhealth/lsf-hooks/post-exec",
              "-rwxr-xr-x root:root /opt/bhealth/libexec/bhealth-hook",
              "-rw-r--r-- root:root /opt/bhealth/lib/io.bhealth.bhealth.jar",
              "-rw-r--r-- root:root /usr/lib/systemd/system/bhealth-poll.service",
              "-rw-r--r-- root:root /usr/lib/systemd/system/bhealth-sample.timer",
              "-rw-r--r-- root:root /usr/share/man/man1/bhealth.1",
              "-rw-r--r-- root:root /usr/share/bash-completion/completions/bhealth",
              "lrwxrwxrwx root:root /usr/bin/bhealth")
          .allMatch(file -> file.matches("(l.{9}|.{5}-..-.) root:root .*bhealth.*"))
          .noneMatch(file -> file.matches(".*(\\.jsa|\\.archive.*|/lib/java)"));
      assertThat(machine.ok(RPM + "-qp --requires $1", rpm))
          .contains("sudo >= 1.8.29", "java-17-headless");
    }
  }

  @Test
  void itsScriptsFitTheArchivesAndStopServicesOnlyOnRemoval() throws IOException {
    try (ScratchMachine machine = new ScratchMachine()) {
      machine.ok(RPM + "-i --nodeps --noscripts $1", rpm);
      machine.ok("echo '# ours' >>/etc/sudoers.d/bhealth");
      machine.ok(RPM + "--reinstall --nodeps $1", rpm);

      assertThat(machine.systemctlCalls()).containsExactly("daemon-reload", InstalledSite.RESTART);
      assertThat(machine.ok("cat /etc/sudoers.d/bhealth")).endsWith("# ours\n");
      assertThat(machine.existing("/opt/bhealth/lib/*.jsa")).hasSize(2);
      assertThat(machine.ok("bhealth --version")).startsWith("bhealth ");

      machine.ok(RPM + "-e bhealth");

      assertThat(machine.systemctlCalls()).contains(InstalledSite.STOP);
      assertThat(machine.existing("/opt/bhealth", "/usr/bin/bhealth", "/etc/sudoers.d/bhealth"))
          .isEmpty();
    }
  }
}
