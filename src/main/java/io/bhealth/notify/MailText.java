package io.bhealth.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.NotifyConfig;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;

/** A message as sendmail reads it. Mail readers thread those of one key. */
final class MailText {
  /** An encoded word has at most 75 characters, and ends with a whole character. */
  private static final int CHARACTERS_A_WORD = 10;

  private MailText() {}

  /** With -i, a line of one dot does not end the mail. */
  static List<String> command(NotifyConfig.Mail mail) {
    List<String> command = new ArrayList<>(List.of(mail.sendmail().toString(), "-i"));
    if (mail.from() != null) {
      command.addAll(List.of("-f", mail.from()));
    }
    command.addAll(mail.to());
    return command;
  }

  static String write(Message message, NotifyConfig.Mail mail) {
    List<String> lines = new ArrayList<>();
    if (mail.from() != null) {
      lines.add("From: " + mail.from());
    }
    lines.add("To: " + String.join(",\n ", mail.to()));
    lines.add("Subject: " + header("bhealth " + message.headline()));
    lines.add("References: <" + message.keyDigest() + "@bhealth.invalid>");
    lines.add("Auto-Submitted: auto-generated");
    lines.add("MIME-Version: 1.0");
    lines.add("Content-Type: text/plain; charset=UTF-8");
    lines.add("Content-Transfer-Encoding: 8bit");
    lines.addAll(List.of("", message.summary(), ""));
    lines.addAll(message.details());
    lines.addAll(List.of("", "Time: " + message.time(), "Key: " + message.key()));
    if (message.link() != null) {
      lines.add("Page: " + message.link());
    }
    return String.join("\n", lines) + "\n";
  }

  /** Encodes what is not printable ASCII, or what a reader would take for encoded text. */
  private static String header(String text) {
    if (text.chars().allMatch(c -> c >= ' ' && c <= '~') && !text.contains("=?")) {
      return text;
    }
    int[] characters = text.codePoints().toArray();
    StringJoiner words = new StringJoiner("\n ");
    for (int i = 0; i < characters.length; i += CHARACTERS_A_WORD) {
      String part = new String(characters, i, Math.min(CHARACTERS_A_WORD, characters.length - i));
      words.add("=?UTF-8?B?" + Base64.getEncoder().encodeToString(part.getBytes(UTF_8)) + "?=");
    }
    return words.toString();
  }
}
