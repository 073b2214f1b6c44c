package io.bhealth.report.text;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.Silence;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.OtherCause;
import io.bhealth.model.Words;
import io.bhealth.report.NamedPeer;
import io.bhealth.report.NamedPeers;
import java.util.ArrayList;
import java.util.List;

/** The wording for the peers that a job's output names. */
@Internal
public final class PeersText {
  private static final String PROVES_NOTHING =
      "A rank that died or hung gives no answer either, so this alone does not show a fault of the network.";

  private PeersText() {}

  /** Empty if it names none. */
  public static List<String> lines(NamedPeers named, Style style, boolean all) {
    List<String> lines =
        new ArrayList<>(new Folding(all).first(named.peers(), peer -> of(peer, style)));
    if (named.leftOut() > 0) {
      lines.add("The output names " + Words.count(named.leftOut(), "more peer") + ", not listed.");
    }
    if (!lines.isEmpty()) {
      lines.add(
          "This goes by the job's own output"
              + (named.mayBeOfOtherRuns() ? ", which may hold lines of other runs or jobs," : ",")
              + " and does not change the verdict.");
    }
    return lines;
  }

  /** {@code 31 ranks lost contact with gpu17 (LID 703). That is the network: ...}. */
  public static String of(NamedPeer peer, Style style) {
    String ranks = (peer.atLeast() ? "At least " : "") + Words.count(peer.ranks(), "rank");
    return switch (peer.complaint()) {
      case NO_ANSWER ->
          ranks
              + " lost contact with "
              + name(peer)
              + ". "
              + (peer.silence() == null
                  ? PROVES_NOTHING
                  : reason(requireNonNull(peer.host()), peer.silence(), style));
      case OTHER -> ranks + " named " + name(peer) + " in an error, with no sign of a timeout.";
      case FLUSHED ->
          ranks
              + " had requests flushed on a connection to "
              + name(peer)
              + ". A flush only follows some other error.";
    };
  }

  private static String name(NamedPeer peer) {
    String said = peer.namedAs().get(0);
    if (peer.host() == null) {
      return said
          + (peer.ambiguous()
              ? ", which fits several of the job's hosts"
              : ", which could not be matched to one of the job's hosts");
    }
    return said.equals(peer.host()) ? said : peer.host() + " (" + said + ")";
  }

  private static String reason(String host, Silence silence, Style style) {
    return switch (silence.reason()) {
      case NETWORK -> "That is the network: " + fault(silence) + ".";
      case NETWORK_AT_RANKS ->
          "That is the network, at the ranks' own end: " + fault(silence) + ".";
      case POSSIBLY_NETWORK -> "That may be the network: " + fault(silence) + ".";
      case NOT_NETWORK -> "That is not the network: " + cause(silence, style) + ".";
      case POSSIBLY_NOT_NETWORK -> "That may not be the network: " + cause(silence, style) + ".";
      case EITHER ->
          "That may or may not be the network: "
              + fault(silence)
              + ", and "
              + cause(silence, style)
              + ".";
      case NOT_MEASURED ->
          "Why is unknown: "
              + host
              + " was not fully measured"
              + (silence.finding() == null ? "" : " (" + silence.finding().summary() + ")")
              + ". "
              + PROVES_NOTHING;
      case NOTHING_SEEN -> "Nothing seen on " + host + " accounts for it. " + PROVES_NOTHING;
    };
  }

  private static String fault(Silence silence) {
    Finding finding = requireNonNull(silence.finding());
    return "the job "
        + finding.kind().happened()
        + " on "
        + finding.place()
        + " ("
        + finding.summaryWithLoad()
        + ")";
  }

  private static String cause(Silence silence, Style style) {
    OtherCause cause = requireNonNull(silence.cause());
    return cause.kind() == OtherCause.Kind.REBOOT
        ? cause.message()
        : "at " + style.time(cause.time()) + " " + cause.message();
  }
}
