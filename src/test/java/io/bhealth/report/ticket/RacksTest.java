package io.bhealth.report.ticket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.fabric.SwitchPort;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RacksTest {
  private static final String PLAIN =
      "host,rack,position,serial\nn01,\"Süd, 2\",07,=X1\nleaf01,B2,42,\n";

  @TempDir Path dir;

  static Stream<byte[]> asSaved() {
    String tabs =
        "\uFEFFhost\track\tposition\tserial\r\nn01\tSüd, 2\t07\t=X1\r\nleaf01\tB2\t42\t\r\n";
    return Stream.concat(
        Stream.of(tabs.getBytes(UTF_16LE), tabs.getBytes(UTF_16BE)),
        Stream.of(
                PLAIN,
                tabs,
                "\uFEFF" + PLAIN.replace("\n", "\r\n"),
                PLAIN.replace("\n", "\r"),
                PLAIN.replace("B2", "B2\0"),
                "Racks, as of May\n,,,\n\n" + PLAIN.replace("\n", "\n\n,,,\n"),
                "sep=;\nHOST NAME;Rack No.;Position (U);S/N\nN01;Süd, 2;07;=X1\nLEAF01;B2;42\n",
                ";Owner;U;Cabinet;Node;Serial number\n;me; 07 ;Süd,\u00a02;n01.example.org;=X1\n;;42;B2;leaf01.example.org;\n",
                "switch,host,rack,position,serial\nleaf01,n01,\"Süd,\n2\",07,=X1\nleaf01,,B2,42,\n",
                PLAIN + "N01,,07,=X1\n")
            .map(text -> text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("asSaved")
  void readsTheSameHoweverItWasSaved(byte[] file) throws IOException {
    Racks racks = read(file);

    assertThat(racks.ofHost("n01"))
        .isEqualTo(new Location("Süd, 2", "07", Map.of("serial", "=X1"), null));
    assertThat(racks.ofSwitch(new SwitchPort("0x1", "MF0;leaf01:MQM8700/U1", 1)))
        .isEqualTo(new Location("B2", "42", Map.of(), null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                        | it is empty
          n01,A,1                                   | is a header
          host,rack,Rack/n01,A,B                    | two columns named 'rack'
          host,rack,u/n01,"A,1/n02,B,2              | one in row 2 is never closed
          host,rack,u/n01,A,1/n02,B,2/n01,A,2       | rows 2, 4: different places for n01
          host,rack,u//n01,Hall 1, A,1              | row 3: more cells than the header
          host,rack,u/n01,,                         | no rack is given
          host,rack,u/n02,A,1                       | add a row for n01
          """)
  void aMistakeIsNamedAndNeverGuessedAt(String rows, String cause) throws IOException {
    Location location = read(rows.replace('/', '\n').getBytes(UTF_8)).ofHost("n01");

    assertThat(location.rack()).isNull();
    assertThat(location.remark()).contains(cause);
  }

  @Test
  void aRangeStandsForItsHostsThatHaveNoRowOfTheirOwn() throws IOException {
    Racks racks = read("host,rack,u\nn[05-08],R1,7\nn07,R2,9\nn[,R3,1\n".getBytes(UTF_8));

    assertThat(Stream.of("n06", "n07", "n09").map(host -> racks.ofHost(host).rack()))
        .containsExactly("R1", "R2", null);
  }

  @Test
  void aFileThatHangsKeepsOneThreadAndNoTicket() {
    Semaphore server = new Semaphore(0);
    Inventory inventory =
        new Inventory(
            file -> {
              server.acquireUninterruptibly();
              return Racks.read(file);
            },
            Duration.ofMillis(10));
    try {
      assertThat(inventory.read(dir).ofHost("n01").remark()).contains("no answer in time");
      assertThat(inventory.read(dir).ofHost("n01").remark()).contains("still no answer");
    } finally {
      server.release();
    }
  }

  @Test
  void soIsAFileThatIsNoCsv() throws IOException {
    assertThat(read("PK\3\4\0\0".getBytes(UTF_8)).ofHost("n01").remark()).contains("workbook");
    assertThat(read(PLAIN.getBytes(ISO_8859_1)).ofHost("n01").remark())
        .contains("row 2", "not UTF-8");
    assertThat(
            read(("host,rack\n" + "n01\n".repeat(100_001)).getBytes(UTF_8)).ofHost("n01").remark())
        .contains("more than 100000 rows");
    assertThat(read(PLAIN.getBytes(UTF_16LE)).ofHost("n01").remark()).contains("unknown encoding");
    assertThat(Racks.read(dir).ofHost("n01").remark()).contains("not a regular file");
    assertThat(Racks.read(dir.resolve("none")).ofHost("n01").remark()).contains("no such file");
    try (RandomAccessFile large = new RandomAccessFile(dir.resolve("large").toFile(), "rw")) {
      large.setLength(8_000_001);
    }
    assertThat(Racks.read(dir.resolve("large")).ofHost("n01").remark())
        .contains("larger than 8 MB");
  }

  private Racks read(byte[] bytes) throws IOException {
    return Racks.read(Files.write(dir.resolve("racks.csv"), bytes));
  }
}
