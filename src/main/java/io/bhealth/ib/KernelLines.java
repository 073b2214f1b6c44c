package io.bhealth.ib;

import io.bhealth.model.Catalogue;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells what a line of the kernel means. A user can choose the first 15 characters of some lines,
 * as a process's name, and much of what follows. So every pattern starts at the line's start, and
 * takes more than 15 characters to be sure.
 */
final class KernelLines {
  /**
   * A line that means something.
   *
   * @param device the PCI address that it is about, if it names an adapter
   * @param identity the same for all the lines that tell of one event
   */
  record Meaning(String signal, @Nullable String device, String words, String identity) {
    /** The lines of one kill do not all say whose it was. */
    String place() {
      return (signal.equals(Catalogue.SERVICE_OUT_OF_MEMORY) ? Catalogue.OUT_OF_MEMORY : signal)
          + " "
          + device;
    }
  }

  private record Wording(String signal, Pattern start) {
    Wording(String signal, String... starts) {
      this(signal, Pattern.compile(String.join("|", starts)));
    }
  }

  private static final String ADDRESS = "([0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7])";
  private static final String CALLER = "\\w+:\\d+:\\(pid \\d+\\): ";

  /** The driver and device, and then perhaps an interface, a unit or the driver's own function. */
  private static final Pattern OF_A_DEVICE =
      Pattern.compile(
          "[\\w-]+ " + ADDRESS + "(?: [\\w.-]{1,15})?: (?:hfi1_\\d+: |AER: )?(?:" + CALLER + ")?");

  private static final Pattern OF_NO_DEVICE = Pattern.compile("mlx5_(?=\\w{11})" + CALLER);

  private static final List<Wording> OF_ADAPTERS =
      List.of(
          new Wording(
              Catalogue.ADAPTER_FAULT,
              "device's health compromised",
              "Fatal error \\d+ detected",
              "synd 0x8: unrecoverable hardware error",
              "Health issue observed, unrecoverable hardware error",
              "PCI slot is unavailable",
              "health recovery failed",
              "Internal error detected",
              "device is going to be reset",
              "Aborted freeze recovery"),
          new Wording(
              Catalogue.COMMAND_TIMEOUT,
              "(?:cmd\\[\\d+]: )?[\\w ]{1,60}\\(0x\\p{XDigit}+\\) timeout(?=\\. Will cause a leak)",
              "command 0x\\p{XDigit}+ timed out"),
          new Wording(
              Catalogue.ADAPTER_HEAT,
              "High temperature on sensors",
              "synd 0x10: High temperature",
              "Health issue observed, High temperature"),
          new Wording(
              Catalogue.ADAPTER_PROBLEM,
              "synd 0x\\p{XDigit}+: [\\w ]{1,60}",
              "health recovery succeeded",
              "TX timeout detected",
              "NETDEV WATCHDOG(?=: )",
              "8051 error"),
          new Wording(
              Catalogue.SLOT_POWER,
              "Detected insufficient power on the PCIe slot(?: \\(\\d+W\\))?"),
          new Wording(
              Catalogue.MODULE_EVENT,
              "Port module event\\[error]: module \\d+, Cable error, [\\w ()/]{1,60}",
              "Port module event: module \\d+, Cable unplugged",
              "Bad cable detected on port \\d+",
              "QSFP cable temperature too high"),
          new Wording(
              Catalogue.PCIE_ERROR,
              "PCIe Bus Error: severity=Uncorrect(?:able|ed)(?: \\([\\w-]+\\))?"),
          new Wording(Catalogue.PCIE_CORRECTION, "PCIe Bus Error: severity=Correct(?:able|ed)"));

  private static final Pattern XID =
      Pattern.compile("NVRM: Xid \\((?:PCI:)?[0-9a-fA-F:.]{5,20}\\): (\\d{1,4}),");
  private static final Pattern LOST_GPU =
      Pattern.compile(
          "NVRM: (?:GPU (?:at )?[0-9a-fA-F:.]{10,20} (?:GPU )?has|The NVIDIA GPU [0-9a-fA-F:.]{10,20}.*) fallen off the bus");
  private static final Pattern SXID =
      Pattern.compile(
          "nvidia-nvswitch\\d+: SXid \\(PCI:[0-9a-fA-F:.]+\\): (\\d{1,6}), (Fatal|Non-fatal)");

  /**
   * Newer kernels log the first and the last of these for one kill, and older ones the last two.
   */
  private static final Pattern KILL_SUMMARY =
      Pattern.compile(
          "oom-kill:constraint=CONSTRAINT_(\\w+),.*,task=(.{0,60}),pid=(\\d+),uid=\\d+$");

  /** Jobs may run in the unit of the batch system, of a remote shell or of a container. */
  private static final Pattern OF_A_SERVICE =
      Pattern.compile(
          ",task_memcg=/system\\.slice/(?![^,]*(?i:lsf|lava|batch|ssh|docker|container|pod))[^,/]+\\.service,task=");

  private static final Pattern KILL =
      Pattern.compile(
          "(Memory cgroup out of memory: |Out of memory(?: \\(\\w+\\))?: )?Kill(?:ed)? process (\\d+) \\((.{0,60}?)\\) (?:score|total-vm:)");

  private static final Pattern UNCORRECTED =
      Pattern.compile(
          String.join(
              "|",
              "EDAC MC\\d+: \\d+ UE [A-Za-z].*page:0x",
              "Memory failure: 0x\\p{XDigit}+: (?:Sending SIGBUS|Killing) ",
              "(?:\\{\\d+})?\\[Hardware Error]: event severity: (?:recoverable|fatal)",
              "mce: Uncorrected hardware memory error"));

  private static final Map<Integer, String> GPU_FAULTS =
      Map.ofEntries(
          Map.entry(48, "uncorrected GPU memory error"),
          Map.entry(62, "GPU hung"),
          Map.entry(64, "GPU memory could not be remapped"),
          Map.entry(74, "NVLink error"),
          Map.entry(79, "GPU off the bus"),
          Map.entry(94, "contained GPU memory error"),
          Map.entry(95, "uncontained GPU memory error"),
          Map.entry(109, "GPU timed out"),
          Map.entry(119, "GPU hung"),
          Map.entry(120, "GPU firmware error"),
          Map.entry(140, "uncorrected GPU memory error"),
          Map.entry(143, "GPU did not start"));
  private static final Map<Integer, String> PROGRAM_ERRORS =
      Map.of(
          13,
          "GPU exception, usually the program's",
          31,
          "GPU page fault, usually the program's",
          43,
          "GPU stopped the program");
  private static final Map<Integer, String> NOTICES =
      Map.of(
          45,
          "GPU cleaned up",
          63,
          "GPU memory remapped",
          92,
          "many corrected GPU memory errors",
          154,
          "GPU asks for a recovery");

  private KernelLines() {}

  /** Null for most lines. */
  static @Nullable Meaning of(String line) {
    Matcher head = OF_A_DEVICE.matcher(line);
    if (head.lookingAt()) {
      return ofAdapter(head.group(1), line.substring(head.end()));
    }
    if (head.usePattern(OF_NO_DEVICE).lookingAt()) {
      return ofAdapter(null, line.substring(head.end()));
    }
    return line.startsWith("NVRM: ") || line.startsWith("nvidia-") ? ofGpu(line) : ofMemory(line);
  }

  private static @Nullable Meaning ofAdapter(@Nullable String device, String message) {
    for (Wording wording : OF_ADAPTERS) {
      Matcher words = wording.start.matcher(message);
      if (words.lookingAt()) {
        return new Meaning(wording.signal, device, words.group().strip(), wording.signal);
      }
    }
    return null;
  }

  private static @Nullable Meaning ofGpu(String line) {
    Matcher found = XID.matcher(line);
    if (found.lookingAt()) {
      return xid(Integer.parseInt(found.group(1)), line);
    }
    if (found.usePattern(SXID).lookingAt()) {
      boolean fatal = found.group(2).equals("Fatal");
      return ofHost(
          fatal ? Catalogue.GPU_FAULT : Catalogue.GPU_NOTICE,
          "SXid " + found.group(1) + " (" + (fatal ? "fatal" : "non-fatal") + " NVSwitch error)");
    }
    return found.usePattern(LOST_GPU).lookingAt()
        ? new Meaning(Catalogue.GPU_FAULT, null, "a GPU off the bus", xid(79, line).identity)
        : null;
  }

  private static Meaning xid(int code, String line) {
    boolean nvlink = code >= 144 && code <= 150;
    String signal =
        NOTICES.containsKey(code) || (nvlink && line.contains("Nonfatal"))
            ? Catalogue.GPU_NOTICE
            : GPU_FAULTS.containsKey(code) || nvlink
                ? Catalogue.GPU_FAULT
                : Catalogue.GPU_PROGRAM_ERROR;
    String gloss =
        GPU_FAULTS.getOrDefault(
            nvlink ? 74 : code,
            PROGRAM_ERRORS.getOrDefault(code, NOTICES.getOrDefault(code, "GPU error")));
    return ofHost(signal, "Xid " + code + " (" + gloss + ")");
  }

  private static @Nullable Meaning ofMemory(String line) {
    Matcher found = KILL_SUMMARY.matcher(line);
    if (found.lookingAt()) {
      Meaning kill = kill(found.group(3), found.group(2), found.group(1).equals("MEMCG"));
      return OF_A_SERVICE.matcher(line).find()
          ? new Meaning(
              Catalogue.SERVICE_OUT_OF_MEMORY,
              null,
              kill.words + ", a service of the host",
              kill.identity)
          : kill;
    }
    if (found.usePattern(KILL).lookingAt()) {
      return kill(found.group(2), found.group(3), line.startsWith("Memory cgroup"));
    }
    return found.usePattern(UNCORRECTED).lookingAt()
        ? ofHost(Catalogue.MACHINE_CHECK, "an uncorrected machine check")
        : null;
  }

  private static Meaning kill(String pid, String name, boolean atALimit) {
    return new Meaning(
        Catalogue.OUT_OF_MEMORY,
        null,
        "an out-of-memory kill of process "
            + pid
            + " ("
            + name
            + ")"
            + (atALimit ? " at a cgroup's limit" : ""),
        pid);
  }

  private static Meaning ofHost(String signal, String words) {
    return new Meaning(signal, null, words, words);
  }
}
