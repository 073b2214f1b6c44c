package io.bhealth.spool;

import io.bhealth.model.Internal;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * The poller's signed word that a parcel's records are in its store.
 *
 * @param request the signature of the parcel's pass, so that it answers for no other
 * @param unusable why each record that it can never store is so, by its place from 0
 */
@Internal
public record Receipt(String request, Instant time, Map<Integer, String> unusable) {
  byte[] seal(SiteKey key) {
    Map<String, String> reasons = new TreeMap<>();
    unusable.forEach((place, reason) -> reasons.put(place.toString(), reason));
    return Envelope.seal(
        key,
        Envelope.Kind.RECEIPT,
        Json.write(
            Map.of("request", request, "time_ms", time.toEpochMilli(), "unusable", reasons)));
  }

  static Receipt read(Fields json) {
    Fields reasons = json.object("unusable");
    Map<Integer, String> unusable = new TreeMap<>();
    for (String place : reasons.names()) {
      unusable.put(Integer.valueOf(place), reasons.text(place));
    }
    return new Receipt(json.text("request"), json.time("time_ms"), unusable);
  }
}
