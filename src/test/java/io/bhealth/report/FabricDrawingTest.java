package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Config;
import io.bhealth.sim.FatTree;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.web.FabricDrawing;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The drawing of 100 switches, at a phone's width and a desk's. */
class FabricDrawingTest {
  private static final Pattern MOVE = Pattern.compile("([MHVv])(\\d+)(?: (\\d+))?");

  private static FabricReport report;

  @BeforeAll
  static void sweep(@TempDir Path dir) throws Exception {
    ScriptedFabric fabric = new ScriptedFabric(new FatTree(84, 1, 16));
    try (SweptCluster site = new SweptCluster(dir, fabric, 0)) {
      site.sweepAfter(1);
      fabric
          .link("leaf01", 2, ScriptedHost.DOWN)
          .link("leaf84", 9, ScriptedHost.DOWN)
          .set("leaf40", 17, "symbol_error", 900);
      site.sweepAfter(10);
      Config config = site.stored.config;
      report =
          site.stored.store.read(
              tables ->
                  FabricReport.of(
                      tables,
                      new FabricQuery(config.limits()),
                      config,
                      site.stored.clock.instant()));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {384, 1120})
  void nothingCoversASwitch(int width) {
    FabricDrawing drawing = new FabricDrawing(report, width);
    List<Rectangle2D> tiles =
        drawing.tiles().stream()
            .<Rectangle2D>map(
                tile ->
                    new Rectangle2D.Double(
                        tile.x(), tile.y() + 1, drawing.tileWidth(), FabricDrawing.TILE_HEIGHT - 2))
            .toList();

    assertThat(drawing.headings())
        .extracting(FabricDrawing.Heading::text)
        .containsExactly("Spines: 16", "Leaves: 84");
    assertThat(drawing.tiles())
        .filteredOn(tile -> tile.health().equals("fail"))
        .extracting(FabricDrawing.Tile::label)
        .containsExactly("spine01", "spine08", "spine16", "leaf01", "leaf40", "leaf84");
    List<Line2D> segments =
        drawing.badLinks().stream().flatMap(line -> segments(line.path())).toList();
    assertThat(drawing.badLinks()).hasSize(3);
    assertThat(tiles)
        .hasSize(100)
        .allMatch(new Rectangle2D.Double(0, 0, width, drawing.height())::contains)
        .allMatch(tile -> tiles.stream().filter(tile::intersects).count() == 1)
        .noneMatch(tile -> segments.stream().anyMatch(tile::intersectsLine));
  }

  private static Stream<Line2D> segments(String path) {
    Stream.Builder<Line2D> segments = Stream.builder();
    int x = 0;
    int y = 0;
    for (MatchResult move : MOVE.matcher(path).results().toList()) {
      int value = Integer.parseInt(move.group(2));
      int fromX = x;
      int fromY = y;
      switch (move.group(1)) {
        case "H" -> x = value;
        case "V" -> y = value;
        case "v" -> y += value;
        default -> {
          x = value;
          y = Integer.parseInt(move.group(3));
          continue;
        }
      }
      segments.add(new Line2D.Double(fromX, fromY, x, y));
    }
    return segments.build();
  }
}
