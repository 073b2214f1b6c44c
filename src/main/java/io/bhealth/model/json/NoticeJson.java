package io.bhealth.model.json;

import io.bhealth.model.Moment;
import io.bhealth.model.Notice;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** A {@link Notice}. */
public final class NoticeJson {
  private NoticeJson() {}

  public static Map<String, Object> write(Notice notice) {
    Map<String, Object> spent = new TreeMap<>();
    notice.spent().forEach((host, moment) -> spent.put(host, MomentJson.write(moment)));
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("written_ms", notice.written().toEpochMilli());
    json.put("closable", notice.closable());
    Json.putIfPresent(json, "spent", spent);
    Json.putIfPresent(json, "policy", notice.policy());
    Json.putIfPresent(json, "members", HostMembersJson.write(notice.members()));
    return json;
  }

  public static Notice read(Fields json) {
    Fields moments = json.objectOrEmpty("spent");
    Map<String, Moment> spent = new HashMap<>();
    for (String host : moments.names()) {
      spent.put(host, MomentJson.read(moments.object(host)));
    }
    return new Notice(
        json.time("written_ms"),
        json.texts("closable"),
        Map.copyOf(spent),
        json.textOrNull("policy"),
        HostMembersJson.read(json.objectOrEmpty("members")));
  }
}
