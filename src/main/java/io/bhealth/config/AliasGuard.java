package io.bhealth.config;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;

/**
 * Passes a file's events on, and stops at an alias that has no end: one inside the value that it
 * names, or one of so many that they would fill the memory when written out.
 */
final class AliasGuard implements Parser {
  /** In characters, with {@link #NODE} more for each value. */
  private static final long MOST_REPEATED = 8L * YamlDocument.MAX_BYTES;

  private static final int NODE = 32;

  /** The file is refused at a line. */
  static final class Endless extends RuntimeException {
    final int line;

    Endless(AliasEvent alias, String what) {
      super("the alias *" + Value.shown(alias.getAnchor()) + " " + what, null, false, false);
      this.line = alias.getStartMark().getLine() + 1;
    }
  }

  /** A value's place in the file as it would be with every alias written out. */
  private static final class Extent {
    final long start;
    long end = -1;

    Extent(long start) {
      this.start = start;
    }
  }

  private final Parser events;
  private final Map<String, Extent> anchors = new HashMap<>();
  private final Deque<Extent> open = new ArrayDeque<>();
  private long size;
  private long repeated;

  AliasGuard(Parser events) {
    this.events = events;
  }

  @Override
  public boolean checkEvent(Event.ID choice) {
    return events.checkEvent(choice);
  }

  @Override
  public Event peekEvent() {
    return events.peekEvent();
  }

  @Override
  public Event getEvent() {
    Event event = events.getEvent();
    if (event instanceof AliasEvent alias) {
      repeat(alias);
    } else if (event instanceof NodeEvent node) {
      begin(node);
    } else if (event instanceof CollectionEndEvent) {
      open.pop().end = size;
    }
    return event;
  }

  private void begin(NodeEvent node) {
    Extent extent = new Extent(size);
    if (node.getAnchor() != null) {
      anchors.put(node.getAnchor(), extent);
    }
    size += NODE;
    if (node instanceof ScalarEvent scalar) {
      size += scalar.getValue().length();
      extent.end = size;
    } else {
      open.push(extent);
    }
  }

  /** One that names nothing is left for the composer to refuse. */
  private void repeat(AliasEvent alias) {
    Extent named = anchors.get(alias.getAnchor());
    if (named == null) {
      return;
    }
    if (named.end < 0) {
      throw new Endless(
          alias, "is inside the value that it names, which would never end; take it out");
    }
    size += named.end - named.start;
    repeated += named.end - named.start;
    if (repeated > MOST_REPEATED) {
      throw new Endless(
          alias, "makes the file too large once its aliases are written out; use fewer");
    }
  }
}
