package io.bhealth.report.csv;

import io.bhealth.model.Counter;
import io.bhealth.report.SweepListing;
import io.bhealth.report.json.SweepJson;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** One line a port, in which two sweeps of an unchanged, healthy fabric are the same. */
public final class SweepTsv {
  private static final List<String> CABLING =
      List.of(
          "node",
          "port",
          "node_guid",
          "type",
          "state",
          "width",
          "rate_gbps",
          "peer",
          "peer_port",
          "peer_guid");
  private static final String UNKNOWN = "-";

  private SweepTsv() {}

  /**
   * Writes a header and the ports.
   *
   * @param traffic adds the counters that move on a healthy link
   */
  public static void write(Appendable out, SweepListing listing, boolean traffic)
      throws IOException {
    List<String> counters =
        SweepListing.COUNTERS.stream()
            .filter(counter -> traffic || !SweepListing.followsTraffic(counter))
            .map(Counter::name)
            .toList();
    List<String> columns = Stream.concat(CABLING.stream(), counters.stream()).toList();
    CSVPrinter printer =
        new CSVPrinter(
            out, CSVFormat.DEFAULT.builder().setDelimiter('\t').setRecordSeparator('\n').get());
    printer.printRecord(columns);
    for (SweepListing.Port port : listing.ports()) {
      Map<String, @Nullable Object> row = new HashMap<>(SweepJson.cabling(port));
      counters.forEach(counter -> row.put(counter, port.value(counter)));
      printer.printRecord(
          columns.stream()
              .map(row::get)
              .map(value -> value == null ? UNKNOWN : Csv.cell(value))
              .toList());
    }
  }
}
