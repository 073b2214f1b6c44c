package io.bhealth.report.text;

import io.bhealth.model.Words;

/** Lays text out in 100 columns. All of it passes through here or {@link Table}, and stays text. */
final class Page implements Sheet {
  static final int WIDTH = 100;
  static final int MARGIN = 11;

  private final StringBuilder text = new StringBuilder();
  private final Style style;

  Page(Style style) {
    this.style = style;
  }

  /** A sentence whose words before the colon are a status. */
  void headline(String sentence) {
    int start = text.length();
    wrap("", sentence);
    int colon = text.indexOf(":", start);
    text.replace(start, colon, style.paint(text.substring(start, colon)));
  }

  void line(String line) {
    wrap("", line);
  }

  /** A label in the margin, coloured if it is a status. An empty one continues the field above. */
  @Override
  public void field(String label, String value) {
    wrap(label + " ".repeat(Math.max(1, MARGIN - label.length())), value);
  }

  void item(String line) {
    wrap("- ", line);
  }

  /** Never wrapped, so that it can be pasted. */
  void command(String line) {
    text.append(" ".repeat(MARGIN + 2)).append(Words.printable(line)).append('\n');
  }

  void table(Table table) {
    text.append(table.render(style));
  }

  /** One empty line, however often it is asked for. */
  void gap() {
    if (text.length() > 1 && text.charAt(text.length() - 2) != '\n') {
      text.append('\n');
    }
  }

  String text() {
    return text.toString().stripTrailing() + "\n";
  }

  private void wrap(String margin, String value) {
    String label = margin.strip();
    text.append(style.paint(label)).append(margin, label.length(), margin.length());
    String rest = Words.printable(value).strip();
    int room = WIDTH - margin.length();
    while (rest.length() > room) {
      int cut = rest.lastIndexOf(' ', room);
      if (cut <= 0) {
        cut = rest.lastIndexOf(',', room - 1) + 1;
      }
      if (cut <= 0) {
        cut = Character.isLowSurrogate(rest.charAt(room)) ? room - 1 : room;
      }
      text.append(rest.substring(0, cut).stripTrailing())
          .append('\n')
          .append(" ".repeat(margin.length()));
      rest = rest.substring(cut).stripLeading();
    }
    text.append(rest).append('\n');
  }
}
