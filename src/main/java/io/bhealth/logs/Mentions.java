package io.bhealth.logs;

import io.bhealth.logs.Mention.Complaint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the peers that the errors of NCCL, UCX and Open MPI name in one file. Patterns see only a
 * short stretch around a fixed phrase, so the time grows with the text and no faster.
 */
final class Mentions {
  private static final int SHORTEST = "Peer host:".length();
  private static final int BEFORE = 400;
  private static final int AFTER = 600;
  private static final String HOST = "(\\w[\\w.-]{0,254}+)";
  private static final String ADDRESS = "([\\w.:%-]{1,255}+)";

  /** {@code gpu01:983:1261 [3]} in NCCL, and {@code [gpu01:983:0:983]} in UCX. */
  private static final Pattern PROCESS =
      Pattern.compile(
          "(?<![\\w.-])" + HOST + ":(\\d{1,10}+) *+:(?:\\d++ \\[\\d++]|\\w++(?::\\d++)? *+])");

  private static final Pattern NCCL_COMPLETION =
      Pattern.compile(ADDRESS + "(?:<\\d++>)? with (?:error |status=(?:\\w++\\()?)(\\d++)");
  private static final Pattern GID =
      Pattern.compile("(?:remoteGids? ?|remote GID |dgid[= ])([\\p{XDigit}:.]{2,45}+)");
  private static final Pattern LID = Pattern.compile(" (?:rlid |dlid=)(\\d{1,5}+)\\b");
  private static final Pattern OPEN_MPI_COMPLETION =
      Pattern.compile(
          "(?:(\\[\\[\\d++,\\d++],\\d++])\\[[^\\[\\]]*+] )?from " + HOST + " to: " + HOST + " $");
  private static final Pattern STATUS_NUMBER = Pattern.compile("status number (\\d++)");
  private static final Pattern HELP_VALUE = Pattern.compile(" *+" + HOST);

  /** The text on each side of a phrase. */
  private record Around(String before, String after) {
    static Optional<Around> phrase(String phrase, String line) {
      int start = line.indexOf(phrase);
      int end = start + phrase.length();
      return start < 0
          ? Optional.empty()
          : Optional.of(
              new Around(
                  line.substring(Math.max(0, start - BEFORE), start),
                  line.substring(end, Math.min(line.length(), end + AFTER))));
    }

    Writer writer() {
      Matcher process = PROCESS.matcher(before);
      return process.find() ? new Writer(process.group(1), process.group(2)) : new Writer("", "");
    }
  }

  private record Writer(String host, String process) {
    String key() {
      return host + ":" + process;
    }
  }

  private final List<Mention> found = new ArrayList<>();

  /** By process: UCX gives the error on one line and the peer on the next, and ranks interleave. */
  private final Map<String, Complaint> ucxErrors = new HashMap<>();

  /** What the help text of Open MPI's openib is about; null outside one. TCP's has a peer too. */
  private @Nullable Complaint help;

  private String helpHost = "";

  private Mentions() {}

  static List<Mention> in(String text) {
    Mentions mentions = new Mentions();
    text.lines().filter(line -> line.length() >= SHORTEST).forEach(mentions::read);
    return List.copyOf(mentions.found);
  }

  private void read(String line) {
    Around.phrase("Got completion from peer ", line).ifPresent(this::ncclCompletion);
    Around.phrase("Call to ibv_modify_qp failed with ", line).ifPresent(this::ncclConnection);
    Around.phrase("(synd 0x", line).ifPresent(this::ucxError);
    Around.phrase(" wqe[", line)
        .filter(unused -> FabricWords.occurIn(line))
        .ifPresent(this::ucxRequest);
    Around.phrase("error polling ", line).ifPresent(this::openMpiCompletion);
    openMpiHelp(line);
  }

  private void ncclCompletion(Around line) {
    Matcher completion = NCCL_COMPLETION.matcher(line.after);
    if (completion.lookingAt()) {
      List<PeerAddress> peer = new ArrayList<>(List.of(PeerAddress.ofHost(completion.group(1))));
      peer.addAll(portsIn(line.after));
      add(peer, ofStatus(completion.group(2)), line.writer());
    }
  }

  /** 110 is ETIMEDOUT. */
  private void ncclConnection(Around line) {
    add(
        portsIn(line.after),
        line.after.startsWith("110 ") ? Complaint.NO_ANSWER : Complaint.OTHER,
        line.writer());
  }

  /** The adapter's syndromes for the statuses 12 and 5. */
  private void ucxError(Around line) {
    ucxErrors.put(
        line.writer().key(),
        line.after.startsWith("15 ")
            ? Complaint.NO_ANSWER
            : line.after.startsWith("5 ") ? Complaint.FLUSHED : Complaint.OTHER);
  }

  private void ucxRequest(Around line) {
    Writer writer = line.writer();
    add(portsIn(line.after), ucxErrors.getOrDefault(writer.key(), Complaint.OTHER), writer);
  }

  private void openMpiCompletion(Around line) {
    Matcher ends = OPEN_MPI_COMPLETION.matcher(line.before);
    Matcher status = STATUS_NUMBER.matcher(line.after);
    if (ends.find() && status.find()) {
      add(
          List.of(PeerAddress.ofHost(ends.group(3))),
          ofStatus(status.group(1)),
          new Writer(ends.group(2), Objects.requireNonNullElse(ends.group(1), "")));
    }
  }

  private void openMpiHelp(String line) {
    if (line.contains("\"receiver not ready\" retry count")) {
      help = Complaint.OTHER;
    } else if (line.contains("InfiniBand retry count")) {
      help = Complaint.NO_ANSWER;
    } else if (help == null && line.contains("Local device:")) {
      help = Complaint.OTHER;
    } else if (line.contains("----------")) {
      help = null;
    }
    helpValue("Local host:", line).ifPresent(host -> helpHost = host);
    helpValue("Peer host:", line).ifPresent(this::openMpiPeer);
  }

  private void openMpiPeer(String peer) {
    if (help != null) {
      add(List.of(PeerAddress.ofHost(peer)), help, new Writer(helpHost, ""));
    }
    help = null;
    helpHost = "";
  }

  private static Optional<String> helpValue(String label, String line) {
    return Around.phrase(label, line)
        .map(around -> HELP_VALUE.matcher(around.after))
        .filter(Matcher::lookingAt)
        .map(value -> value.group(1));
  }

  private void add(List<PeerAddress> peer, Complaint complaint, Writer writer) {
    if (!peer.isEmpty()) {
      found.add(new Mention(peer, complaint, writer.host, writer.process));
    }
  }

  private static List<PeerAddress> portsIn(String text) {
    List<PeerAddress> ports = new ArrayList<>();
    Matcher lid = LID.matcher(text);
    if (lid.find()) {
      PeerAddress.ofLid(Integer.parseInt(lid.group(1))).ifPresent(ports::add);
    }
    Matcher gid = GID.matcher(text);
    if (gid.find()) {
      PeerAddress.ofIp(gid.group(1)).ifPresent(ports::add);
    }
    return ports;
  }

  /** Of a completion, as the verbs library numbers them. */
  private static Complaint ofStatus(String status) {
    return switch (status) {
      case "12" -> Complaint.NO_ANSWER;
      case "5" -> Complaint.FLUSHED;
      default -> Complaint.OTHER;
    };
  }
}
