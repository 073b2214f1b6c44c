package io.bhealth.report.json;

import io.bhealth.judge.Silence;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.json.Json;
import io.bhealth.report.NamedPeer;
import io.bhealth.report.NamedPeers;
import io.bhealth.report.text.PeersText;
import io.bhealth.report.text.Style;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job's {@code output_peers}. */
@Internal
public final class PeersJson {
  private PeersJson() {}

  public static List<Object> write(NamedPeers named, Style style) {
    return Json.list(named.peers(), peer -> write(peer, named.mayBeOfOtherRuns(), style));
  }

  private static Map<String, @Nullable Object> write(
      NamedPeer peer, boolean mayBeOfOtherRuns, Style style) {
    Silence silence = peer.silence();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("host", peer.host());
    json.put("ambiguous", peer.ambiguous());
    json.put("named_as", peer.namedAs());
    json.put("complaint", Labels.of(peer.complaint()));
    json.put("ranks", peer.ranks());
    json.put("at_least", peer.atLeast());
    json.put("reason", silence == null ? null : Labels.of(silence.reason()));
    json.put("may_be_of_other_runs", mayBeOfOtherRuns);
    json.put("message", PeersText.of(peer, style));
    return json;
  }
}
