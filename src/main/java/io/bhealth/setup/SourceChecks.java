package io.bhealth.setup;

import io.bhealth.config.HostConfig;
import io.bhealth.config.SourcesConfig;
import io.bhealth.host.Check;
import io.bhealth.host.Privilege;
import io.bhealth.host.Proc;
import io.bhealth.host.Programs;
import io.bhealth.ib.KernelLog;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tries the sources below the counters. None is needed, so none fails the set-up. */
final class SourceChecks {

  private final Site site;
  private final HostConfig host;
  private Programs.@Nullable Round round;

  SourceChecks(Site site) {
    this.site = site;
    this.host = site.config().host();
  }

  Result kernelLog() throws IOException {
    Path file = host.sources().kernelLog();
    if (file == null) {
      return Result.skipped("host.kmsg_path is off");
    }
    try (KernelLog log = new KernelLog(file)) {
      log.begin(KernelLog.Position.START);
      KernelLog.News news =
          log.since(
              KernelLog.Position.START,
              List.of(),
              new Proc(host.procPath()).now(),
              host.deadline());
      IOException failure = news.failure();
      if (failure != null) {
        return failed(
            FileProblems.describe(failure) + ", so hung adapters and jobs' other causes go unseen",
            "correct host.kmsg_path, or set it to off. Any account but root needs kernel.dmesg_restrict=0");
      }
      return news.position().sequence() < 0 && Files.size(file) > 0
          ? Result.warn(
              file + " has no record in the form of /dev/kmsg",
              "correct host.kmsg_path: a syslog file or dmesg's output will not do")
          : Result.ok(file + " can be read");
    }
  }

  Result mlxlink() throws IOException {
    return program(
        "mlxlink",
        host.sources().mlxlink(),
        "bit errors and optics",
        "install NVIDIA's MFT or mstflint");
  }

  Result ethtool() throws IOException {
    return program(
        "ethtool", host.sources().ethtool(), "RoCE's cable errors and pauses", "install ethtool");
  }

  private Result program(String name, SourcesConfig.Program program, String what, String install)
      throws IOException {
    if (program.candidates().isEmpty()) {
      return Result.skipped("host." + name + " is off");
    }
    Path path = Programs.find(program).orElse(null);
    if (path == null) {
      Path named = program.candidates().get(0);
      return named.isAbsolute()
          ? Result.warn(
              named + " is no program, so " + what + " are not read", "correct host." + name)
          : Result.skipped("not installed; for " + what + ", " + install);
    }
    List<Programs.Answer> answers =
        round().answers().stream().filter(answer -> answer.program().equals(name)).toList();
    List<Programs.Answer> failed =
        answers.stream().filter(answer -> answer.failure() != null).toList();
    if (answers.isEmpty()) {
      return Result.skipped("no port here is one for " + path);
    }
    String read =
        path
            + " read "
            + (answers.size() - failed.size())
            + " of "
            + Words.count(answers.size(), "port");
    return failed.isEmpty()
        ? Result.ok(read)
        : failed(
            read + "; " + failed.get(0).port().name() + ": " + failed.get(0).failure(),
            "run it by hand to see why; mlxlink needs root. If it cannot read these adapters, set host."
                + name
                + " to off");
  }

  private Result failed(String message, String remedy) throws IOException {
    return new Privilege(host.stateDir()).isHeld()
        ? Result.warn(message, remedy)
        : Result.unknown(message, "run doctor as the account that samples");
  }

  private synchronized Programs.Round round() throws IOException {
    if (round == null) {
      round =
          new Programs(host, site.runner())
              .read(Check.of(site.config()).ports(), new Proc(host.procPath()).now());
    }
    return round;
  }
}
