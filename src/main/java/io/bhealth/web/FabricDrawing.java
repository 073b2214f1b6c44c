package io.bhealth.web;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.fabric.Cable;
import io.bhealth.report.FabricReport;
import io.bhealth.report.FabricState;
import io.bhealth.report.SwitchName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lays the switches out as tiles on one grid, the highest tier first, for a drawing of some width.
 * A tier wraps into rows, so a tile is as legible among a hundred as among four. A link that would
 * cross other tiles runs in the gaps between them.
 */
@Internal
public final class FabricDrawing {
  public static final int TILE_HEIGHT = 26;

  private static final int GAP = 14;
  private static final int TIER_GAP = 56;
  private static final int HEADING = 26;
  private static final int LONGEST_LABEL = 15;

  /** Of the stylesheet's monospaced font, and of what a tile holds beside its label. */
  private static final double LETTER = 7.3;

  private static final int MARK = 26;

  /** More sound links than this are a grey area, and not a picture. */
  private static final int MOST_SOUND_LINKS = 150;

  /** A switch, at its top left corner. */
  public record Tile(FabricState.Judged judged, String label, int x, int y) {
    public String health() {
      return Labels.of(judged.health());
    }

    public String mark() {
      return switch (Tone.of(health())) {
        case BAD -> "\u2715";
        case WARN -> "\u25B2";
        case UNKNOWN -> "?";
        case GOOD -> "\u2713";
      };
    }
  }

  /** A tier's name, at its baseline. */
  public record Heading(String text, int y) {}

  /** The links between two switches that have findings, worst first. */
  public record Line(String path, List<Finding> findings) {
    public Finding worst() {
      return findings.get(0);
    }
  }

  private final int width;
  private final int tileWidth;
  private final Map<String, Tile> tiles = new LinkedHashMap<>();
  private final List<Heading> headings = new ArrayList<>();
  private final FabricReport report;
  private final boolean wrapped;
  private int height;

  public FabricDrawing(FabricReport report, int width) {
    this.report = report;
    this.width = width;
    List<FabricState.Judged> switches =
        report.state().judged().stream()
            .sorted(
                Comparator.comparing(
                    one -> SwitchName.brief(one.node().name()), NaturalOrder::compare))
            .toList();
    Map<String, String> labels = labels(switches);
    int letters = labels.values().stream().mapToInt(String::length).max().orElse(0);
    this.tileWidth = MARK + (int) Math.ceil(letters * LETTER);
    TreeMap<Integer, List<FabricState.Judged>> byTier =
        switches.stream()
            .collect(
                Collectors.groupingBy(
                    one -> report.tiers().of(one.node().guid()),
                    TreeMap::new,
                    Collectors.toList()));
    int columns = Math.max(1, (width - GAP) / (tileWidth + GAP));
    wrapped = byTier.values().stream().anyMatch(tier -> tier.size() > columns);
    byTier
        .descendingMap()
        .forEach((number, tier) -> place(name(number, byTier.size()), tier, labels, columns));
  }

  public int width() {
    return width;
  }

  public int height() {
    return height + GAP;
  }

  public int tileWidth() {
    return tileWidth;
  }

  public Collection<Tile> tiles() {
    return tiles.values();
  }

  public List<Heading> headings() {
    return headings;
  }

  /** All links between switches as one path; empty where they would hide more than they show. */
  public String cabling() {
    List<String> paths = new ArrayList<>();
    tiles.forEach(
        (guid, upper) ->
            report.tiers().neighboursOf(guid).stream()
                .sorted()
                .map(this::tile)
                .filter(lower -> !wrapped && lower.y() > upper.y())
                .forEach(lower -> paths.add(straight(upper, lower))));
    return paths.size() > MOST_SOUND_LINKS ? "" : String.join("", paths);
  }

  /** The worst last, so that it is drawn on top. */
  public List<Line> badLinks() {
    Map<List<String>, List<Finding>> byPair = new LinkedHashMap<>();
    for (Finding finding : report.state().betweenSwitches()) {
      Cable cable = requireNonNull(finding.cable());
      List<String> pair =
          Stream.of(cable.switchPort().guid(), requireNonNull(cable.farSwitch()).guid())
              .sorted()
              .toList();
      if (tiles.keySet().containsAll(pair)) {
        byPair.computeIfAbsent(pair, unused -> new ArrayList<>()).add(finding);
      }
    }
    List<Line> lines = new ArrayList<>();
    byPair.forEach(
        (pair, findings) ->
            lines.add(
                new Line(path(tile(pair.get(0)), tile(pair.get(1)), lines.size()), findings)));
    Collections.reverse(lines);
    return lines;
  }

  private Tile tile(String guid) {
    return requireNonNull(tiles.get(guid));
  }

  private void place(
      String name, List<FabricState.Judged> tier, Map<String, String> labels, int columns) {
    int top = height + (height == 0 ? HEADING + GAP / 2 : TIER_GAP);
    headings.add(new Heading(name + ": " + tier.size(), top - GAP));
    int step = (width - GAP) / (wrapped ? columns : tier.size());
    for (int i = 0; i < tier.size(); i++) {
      String guid = tier.get(i).node().guid();
      int y = top + i / columns * (TILE_HEIGHT + GAP);
      tiles.put(
          guid,
          new Tile(
              tier.get(i),
              requireNonNull(labels.get(guid)),
              GAP / 2 + i % columns * step + (step - tileWidth) / 2,
              y));
      height = y + TILE_HEIGHT;
    }
  }

  private String path(Tile one, Tile other, int number) {
    Tile upper = one.y() <= other.y() ? one : other;
    Tile lower = one.y() <= other.y() ? other : one;
    if (!wrapped && upper.y() < lower.y()) {
      return straight(upper, lower);
    }
    // Three lanes in each gap keep neighbouring links apart.
    int lane = ((number + 1) % 3 - 1) * 4;
    int bottom = upper.y() + TILE_HEIGHT;
    int middle = tileWidth / 2 + 2 * lane;
    String start = "M" + (upper.x() + middle) + " " + bottom + "v" + (GAP / 2 + lane);
    if (upper.y() == lower.y()) {
      return start + "H" + (lower.x() + middle) + "V" + bottom;
    }
    int gap = lower.x() + tileWidth + GAP / 2 + lane;
    return start
        + "H"
        + gap
        + "V"
        + (lower.y() - GAP / 2 + lane)
        + "H"
        + (lower.x() + middle)
        + "V"
        + lower.y();
  }

  private String straight(Tile upper, Tile lower) {
    return "M"
        + (upper.x() + tileWidth / 2)
        + " "
        + (upper.y() + TILE_HEIGHT)
        + "L"
        + (lower.x() + tileWidth / 2)
        + " "
        + lower.y();
  }

  private static String name(int tier, int tiers) {
    if (tiers == 1) {
      return "Switches";
    }
    return switch (tier) {
      case 1 -> "Leaves";
      case 2 -> "Spines";
      default -> "Tier " + tier;
    };
  }

  /** By GUID. Names differ most at their ends, and one that is shared gives way to the GUID. */
  private static Map<String, String> labels(List<FabricState.Judged> switches) {
    Map<String, String> labels = new HashMap<>();
    switches.stream()
        .map(FabricState.Judged::node)
        .collect(Collectors.groupingBy(node -> shortened(SwitchName.brief(node.name()))))
        .forEach(
            (label, alike) ->
                alike.forEach(
                    node ->
                        labels.put(
                            node.guid(),
                            alike.size() == 1 && !label.isEmpty()
                                ? label
                                : "\u2026" + node.guid().substring(node.guid().length() - 6))));
    return labels;
  }

  private static String shortened(String name) {
    int[] letters = name.codePoints().toArray();
    int head = 4;
    int tail = LONGEST_LABEL - head - 1;
    return letters.length <= LONGEST_LABEL
        ? name
        : new String(letters, 0, head)
            + "\u2026"
            + new String(letters, letters.length - tail, tail);
  }
}
