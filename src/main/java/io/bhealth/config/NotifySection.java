package io.bhealth.config;

import io.bhealth.model.NotifyConfig;
import io.bhealth.model.Secret;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The keys under {@code notify}. */
final class NotifySection {
  /** It can be taken neither for an option of sendmail's, nor for a file or a program. */
  private static final String ADDRESS = "\\w[\\w.+='-]{0,63}(@\\w[\\w.-]{0,252})?";

  private static final String PAGERDUTY = "https://events.pagerduty.com/v2/enqueue";

  private NotifySection() {}

  static NotifyConfig read(Section notify) {
    Value proxy = notify.get("proxy");
    return new NotifyConfig(
        command(notify.get("command")),
        notify.get("timeout").duration("10s", "100ms", "10m"),
        notify.get("would_close").flag(false),
        mail(notify),
        webhook(notify, "webhook"),
        webhook(notify, "slack"),
        pagerDuty(notify),
        proxy.isGiven() ? proxy(proxy) : null);
  }

  static List<String> command(Value value) {
    List<String> command = new ArrayList<>();
    for (Value item : value.items()) {
      String word = command.isEmpty() ? item.text("a program") : item.verbatim("an argument");
      if (word == null) {
        continue;
      }
      if (!value.isList() && word.contains(" ")) {
        item.expected("a list, as no shell splits it: [program, argument, ...]");
      }
      command.add(command.isEmpty() && word.contains("/") ? item.path(".").toString() : word);
    }
    return List.copyOf(command);
  }

  private static NotifyConfig.@Nullable Mail mail(Section notify) {
    Value to = notify.get("mail");
    Value from = notify.get("mail_from");
    Path sendmail = notify.get("sendmail").path("/usr/sbin/sendmail");
    List<String> recipients = addresses(to);
    List<String> senders = addresses(from);
    if (senders.size() > 1) {
      from.expected("one address");
    }
    return recipients.isEmpty()
        ? null
        : new NotifyConfig.Mail(recipients, senders.isEmpty() ? null : senders.get(0), sendmail);
  }

  private static List<String> addresses(Value value) {
    return value.isGiven() && !value.isOff()
        ? value.words(Pattern.compile(ADDRESS), "a plain address such as hpc@example.org")
        : List.of();
  }

  private static @Nullable Secret webhook(Section notify, String key) {
    Secret url = secret(notify, key, "an http or https address");
    if (url != null && url.text() != null && Secret.asUrl(url.text()).isEmpty()) {
      notify.get(key).mistake("expected an http or https address");
    }
    return url;
  }

  private static NotifyConfig.@Nullable PagerDuty pagerDuty(Section notify) {
    Secret key = secret(notify, "pagerduty", "an integration key");
    if (key != null && key.text() != null && key.text().contains("/")) {
      notify
          .get("pagerduty")
          .mistake(
              "expected an integration key; a file goes in pagerduty_file, and an address in pagerduty_url");
    }
    Value address = notify.get("pagerduty_url");
    URI url = address.isGiven() ? address.url(PAGERDUTY) : null;
    return key == null
        ? null
        : new NotifyConfig.PagerDuty(key, url == null ? URI.create(PAGERDUTY) : url);
  }

  /** From {@code key} or {@code key_file}. No mistake quotes it back. */
  private static @Nullable Secret secret(Section notify, String key, String description) {
    Value inline = notify.get(key);
    Value file = notify.get(key + "_file");
    String text = inline.isGiven() && !inline.isOff() ? inline.text(description) : null;
    String name = file.isGiven() ? file.text("a path") : null;
    if (name == null) {
      return text == null ? null : new Secret(text, null);
    }
    if (text != null) {
      file.mistake("give either this or " + notify.nameOf(key));
    } else if (name.contains("://")) {
      file.mistake("expected the path of a file that holds " + description);
    }
    return new Secret(null, file.path("."));
  }

  private static @Nullable URI proxy(Value proxy) {
    String text = proxy.isOff() ? null : proxy.text("an address");
    URI url = text == null ? null : Secret.asUrl(text).orElse(null);
    if (text != null
        && (url == null
            || url.getPort() < 0
            || url.getUserInfo() != null
            || !url.getScheme().equalsIgnoreCase("http"))) {
      proxy.mistake("expected an address such as http://proxy:3128, with a port and no password");
    }
    return url;
  }
}
