package io.bhealth.web;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Fills the templates of src/main/jte, which the build compiles and which escape all they print.
 */
public final class Templates {
  private static final TemplateEngine ENGINE =
      TemplateEngine.createPrecompiled(null, ContentType.Html, null, "io.bhealth.web.templates");

  /** Escaping leaves these, and they would hide or reorder the text around them. */
  private static final Pattern INVISIBLE = Pattern.compile("[[^ -~\\n\\r\\t]&&[\\p{Cc}\\p{Cf}]]");

  private Templates() {}

  /** The template gets {@code frame} beside its own parameters. */
  public static String render(String template, Frame frame, Map<String, ?> parameters) {
    Map<String, Object> all = new HashMap<>(parameters);
    all.put("frame", frame);
    StringOutput page = new StringOutput();
    ENGINE.render(template, all, page);
    return INVISIBLE.matcher(page.toString()).replaceAll("?");
  }
}
