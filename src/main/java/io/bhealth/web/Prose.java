package io.bhealth.web;

import gg.jte.Content;
import gg.jte.TemplateOutput;
import gg.jte.html.HtmlTemplateOutput;

/** A sentence whose places are links. In bhealth's own, commands between backticks are code. */
record Prose(String text, boolean hasCode, Places places) implements Content {
  @Override
  public void writeTo(TemplateOutput output) {
    HtmlTemplateOutput html = (HtmlTemplateOutput) output;
    html.setContext("p", null);
    String[] parts = text.split("`", -1);
    if (!hasCode || parts.length % 2 == 0) {
      parts = new String[] {text};
    }
    for (int i = 0; i < parts.length; i++) {
      if (i % 2 == 0) {
        writeWithLinks(parts[i], html);
      } else {
        html.writeContent("<code>");
        html.writeUserContent(parts[i]);
        html.writeContent("</code>");
      }
    }
  }

  private void writeWithLinks(String words, HtmlTemplateOutput html) {
    int done = 0;
    for (Places.Mention mention : places.in(words)) {
      html.writeUserContent(words.substring(done, mention.start()));
      // Urls has encoded all that could end the attribute.
      html.writeContent("<a href=\"" + mention.url() + "\">");
      html.writeUserContent(words.substring(mention.start(), mention.end()));
      html.writeContent("</a>");
      done = mention.end();
    }
    html.writeUserContent(words.substring(done));
  }
}
