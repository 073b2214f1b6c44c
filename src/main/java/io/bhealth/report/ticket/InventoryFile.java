package io.bhealth.report.ticket;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads the inventory's rows from a CSV file, in any of the ways that spreadsheets save one. */
final class InventoryFile {
  private static final int LARGEST_MB = 8;
  private static final int MOST_ROWS = 100_000;
  private static final String SEPARATORS = ",;\t|";
  private static final int MOST_TITLE_ROWS = 50;
  private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}\\x00]+");

  /**
   * One host or switch.
   *
   * @param number as a spreadsheet counts rows
   * @param cells those that are not empty
   * @param overlong whether it has values past the header's end, so that the others may have moved
   */
  record Row(long number, String name, Map<InventoryColumn, String> cells, boolean overlong) {}

  private record Header(CSVFormat format, long number, List<String> cells) {}

  private InventoryFile() {}

  /** The exception's message begins with the file, and names the cause. */
  static List<Row> read(Path file) throws IOException {
    String text = text(file);
    Header header =
        SEPARATORS
            .chars()
            .mapToObj(separator -> header(text, (char) separator))
            .flatMap(Optional::stream)
            .min(Comparator.comparingLong(Header::number))
            .orElseThrow(
                () ->
                    mistake(
                        file,
                        "none of its first "
                            + MOST_TITLE_ROWS
                            + " rows is a header, such as host,rack,position"));
    Map<InventoryColumn, List<Integer>> places = places(file, header);
    List<Row> rows = new ArrayList<>();
    long lastRead = 0;
    try (CSVParser parser = CSVParser.parse(text, header.format())) {
      for (CSVRecord record : parser) {
        lastRead = record.getRecordNumber();
        if (record.getRecordNumber() > header.number()) {
          row(record, places, header.cells().size()).ifPresent(rows::add);
        }
        if (rows.size() > MOST_ROWS) {
          throw mistake(file, "it has more than " + MOST_ROWS + " rows");
        }
      }
    } catch (UncheckedIOException e) {
      throw mistake(
          file,
          "its quotation marks do not pair up: one in row " + (lastRead + 1) + " is never closed");
    }
    return rows;
  }

  private static String text(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw mistake(file, "it is not a regular file");
    }
    if (attributes.size() > LARGEST_MB * 1_000_000L) {
      throw mistake(file, "it is larger than " + LARGEST_MB + " MB");
    }
    try (BOMInputStream bytes =
        BOMInputStream.builder()
            .setPath(file)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
      String charset = Objects.requireNonNullElse(bytes.getBOMCharsetName(), UTF_8.name());
      String text = new String(bytes.readNBytes((int) attributes.size()), charset);
      if (text.lines().limit(1).anyMatch(line -> line.contains("\0"))) {
        throw mistake(
            file, "it is a workbook, or text in an unknown encoding; save it as CSV UTF-8");
      }
      if (text.isBlank()) {
        throw mistake(file, "it is empty");
      }
      return text;
    }
  }

  /**
   * The first row that, parted by this separator, names a name's column and a rack's or a
   * position's.
   */
  private static Optional<Header> header(String text, char separator) {
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(separator)
            .setIgnoreEmptyLines(false)
            .setIgnoreSurroundingSpaces(true)
            .setTrailingData(true)
            .get();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      return parser.stream()
          .limit(MOST_TITLE_ROWS)
          .map(record -> new Header(format, record.getRecordNumber(), record.toList()))
          .filter(row -> !InventoryColumn.NAME.placesIn(row.cells()).isEmpty())
          .filter(
              row ->
                  Stream.of(InventoryColumn.RACK, InventoryColumn.POSITION)
                      .anyMatch(column -> !column.placesIn(row.cells()).isEmpty()))
          .findFirst();
    } catch (IOException | UncheckedIOException notItsSeparator) {
      return Optional.empty();
    }
  }

  private static Map<InventoryColumn, List<Integer>> places(Path file, Header header)
      throws IOException {
    Map<InventoryColumn, List<Integer>> places = new EnumMap<>(InventoryColumn.class);
    for (InventoryColumn column : InventoryColumn.values()) {
      List<Integer> found = column.placesIn(header.cells());
      List<String> headings = found.stream().map(header.cells()::get).toList();
      if (column.compareTo(InventoryColumn.POSITION) <= 0
          && found.size() > 1
          && InventoryColumn.plain(headings.get(0))
              .equals(InventoryColumn.plain(headings.get(1)))) {
        throw mistake(
            file,
            "row "
                + header.number()
                + " has two columns named '"
                + headings.get(0)
                + "'; rename one");
      }
      // Hosts and switches may each have a column of names.
      places.put(column, column == InventoryColumn.NAME ? found : found.stream().limit(1).toList());
    }
    return places;
  }

  private static Optional<Row> row(
      CSVRecord record, Map<InventoryColumn, List<Integer>> places, int width) {
    Map<InventoryColumn, String> cells = new EnumMap<>(InventoryColumn.class);
    places.forEach(
        (column, own) ->
            own.stream()
                .filter(record::isSet)
                .map(place -> tidy(record.get(place)))
                .filter(cell -> !cell.isEmpty())
                .findFirst()
                .ifPresent(cell -> cells.put(column, cell)));
    boolean overlong = record.stream().skip(width).anyMatch(cell -> !tidy(cell).isEmpty());
    return Optional.ofNullable(cells.remove(InventoryColumn.NAME))
        .map(name -> new Row(record.getRecordNumber(), name, cells, overlong));
  }

  private static String tidy(String cell) {
    return SPACE.matcher(cell).replaceAll(" ").strip();
  }

  private static IOException mistake(Path file, String cause) {
    return new IOException(file + ": " + cause);
  }
}
