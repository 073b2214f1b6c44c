package io.bhealth.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.fabric.SwitchPort;
import java.net.URLEncoder;

/** The addresses of the pages. */
public final class Urls {
  private Urls() {}

  public static String job(JobId job) {
    return "/jobs/" + encode(job.toString());
  }

  public static String host(String name) {
    return "/hosts/" + encode(name);
  }

  public static String jobsOf(String user) {
    return "/jobs?user=" + encode(user);
  }

  public static String jobsOn(String host) {
    return "/jobs?host=" + encode(host);
  }

  public static String ofSwitch(String guid) {
    return "/fabric?switch=" + encode(guid);
  }

  @Internal
  public static String ticket(String host) {
    return host(host) + "/ticket";
  }

  @Internal
  public static String ticket(SwitchPort port) {
    return "/fabric/ticket?link=" + encode(port.guid() + "/" + port.number());
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
