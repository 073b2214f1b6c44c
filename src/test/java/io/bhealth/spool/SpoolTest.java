package io.bhealth.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.model.Notice;
import io.bhealth.model.Sample;
import io.bhealth.model.json.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SpoolTest {
  private static final Notice NOTICE =
      new Notice(Samples.END.time(), List.of("n01", "n02"), Map.of("n01", Samples.START));

  @TempDir Path folder;
  private Path directory;
  private SiteKey key;
  private Spool spool;

  @BeforeEach
  void createSpool() throws IOException {
    directory = folder.resolve("spool");
    key = SiteKey.create(folder.resolve("key"));
    Spool.createDirectory(directory);
    spool = new Spool(directory, key);
  }

  @Test
  void recordsComeInSequenceAndStayUntilRemoved() throws IOException {
    for (long sequence : List.of(10L, 9L, 100L)) {
      deliver(Samples.bare("n01", sequence));
    }

    Batch first = spool.read(2);
    assertThat(first.deliveries())
        .extracting(delivery -> delivery.sample().sequence())
        .containsExactly(9L, 10L);
    assertThat(first.more()).isTrue();
    assertThat(spool.backlog()).isEqualTo(3);

    for (Delivery delivery : first.deliveries()) {
      spool.remove(delivery);
    }
    Batch second = spool.read(2);
    assertThat(second.deliveries())
        .extracting(Delivery::sample)
        .containsExactly(Samples.bare("n01", 100));
    assertThat(second.more()).isFalse();
  }

  @Test
  void setsAsideEachBadEntryOnceAndReadsTheRest() throws Exception {
    byte[] good = spool.seal(Samples.bare("n01", 1));
    String text = new String(good, UTF_8);
    Path outside = Files.write(folder.resolve("outside"), good);
    Spool stranger = new Spool(directory, SiteKey.create(folder.resolve("other")));
    spool.writeNotice(NOTICE);
    Files.copy(directory.resolve("notice"), directory.resolve("a"));
    Files.writeString(directory.resolve("b"), text.replace("n01", "n02"));
    Files.write(directory.resolve("c"), Arrays.copyOf(good, good.length - 1));
    Files.write(directory.resolve("d"), new byte[SharedFiles.MAX_BYTES + 1]);
    Files.createSymbolicLink(directory.resolve("e"), outside);
    Files.createDirectories(directory.resolve("f/inside"));
    new ProcessBuilder("mkfifo", directory.resolve("g").toString()).start().waitFor();
    Files.write(directory.resolve("h"), stranger.seal(Samples.bare("n01", 1)));
    Files.writeString(directory.resolve("i"), text.replace("bhealth 1", "bhealth 2"));
    Files.writeString(directory.resolve("j"), "");
    Files.write(
        directory.resolve("k"), Envelope.seal(key, Envelope.Kind.RECORD, "{}".getBytes(UTF_8)));
    Files.writeString(directory.resolve("l\033[2J"), "hello");
    deliver(Samples.bare("n01", 2));

    Batch batch = spool.read(100);

    assertThat(batch.deliveries())
        .extracting(Delivery::sample)
        .containsExactly(Samples.bare("n01", 2));
    assertThat(batch.rejections())
        .extracting(rejection -> rejection.fileName() + " " + rejection.reason())
        .zipSatisfy(
            List.of(
                "a a notice, not a record",
                "b forged or damaged",
                "c truncated",
                "d too large",
                "e not a regular file, but a symbolic link",
                "f not a regular file, but a directory",
                "g not a regular file, but a FIFO",
                "h signed with another key",
                "i written in format 2 by a newer bhealth: upgrade the poller",
                "j empty",
                "k signed, but malformed: host must be text",
                "l?[2J not a bhealth file"),
            (actual, start) -> assertThat(actual).startsWith(start));
    assertThat(directory.resolve("rejected").toFile().list()).hasSize(12);
    assertThat(outside).hasBinaryContent(good);
    assertThat(spool.read(100).rejections()).isEmpty();
  }

  @Test
  void noChangedByteOrShorterLengthPasses() {
    byte[] good = spool.seal(Samples.bare("n01", 1));
    for (int i = 0; i < good.length; i++) {
      byte[] changed = good.clone();
      changed[i] ^= 1;
      for (byte[] bad : List.of(changed, Arrays.copyOf(good, i))) {
        assertThatThrownBy(() -> Envelope.open(key, Envelope.Kind.RECORD, bad))
            .isInstanceOf(UnusableFileException.class);
      }
    }
  }

  @Test
  void plantedLinksAreNotFollowed() throws IOException {
    Path victim = Files.writeString(folder.resolve("victim"), "untouched");
    Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
    Sample sample = Samples.bare("n01", 1);
    Files.createSymbolicLink(directory.resolve(Spool.fileName(sample)), victim);
    Files.createSymbolicLink(directory.resolve("notice"), victim);
    Files.createSymbolicLink(directory.resolve("rejected"), elsewhere);
    Files.writeString(directory.resolve("junk"), "junk");

    deliver(sample);
    spool.writeNotice(NOTICE);

    assertThat(spool.read(10).deliveries()).extracting(Delivery::sample).containsExactly(sample);
    assertThat(victim).hasContent("untouched");
    assertThat(elsewhere).isEmptyDirectory();
  }

  @Test
  void anEntryThatWillNotMoveIsSkippedUntilItIsReplaced() throws IOException {
    Path junk = Files.writeString(directory.resolve("junk"), "junk");
    Quarantine withNowhereToGo = new Quarantine(folder.resolve("missing"));

    assertThat(withNowhereToGo.setAside(junk)).isFalse();
    assertThat(withNowhereToGo.without(List.of(junk))).isEmpty();

    spool.deliver("junk", spool.seal(Samples.bare("n01", 1)));
    assertThat(withNowhereToGo.without(List.of(junk))).containsExactly(junk);
  }

  @Test
  void onlyAGenuineNoticeIsRead() throws IOException {
    assertThat(spool.readNotice()).isEmpty();
    assertThat(spool.noticeProblem()).isEmpty();

    Files.createDirectories(directory.resolve("notice/planted"));
    spool.writeNotice(NOTICE);
    assertThat(spool.readNotice()).contains(NOTICE);
    assertThat(spool.backlog()).isZero();

    Spool stranger = new Spool(directory, SiteKey.create(folder.resolve("other")));
    assertThat(stranger.readNotice()).isEmpty();
    assertThat(stranger.noticeProblem().orElseThrow()).startsWith("signed with another key");
  }

  @Test
  void clearsOnlyStaleTemporaryFiles() throws IOException {
    Path fresh = Files.writeString(directory.resolve(".bhealth-1"), "half");
    Path stale = Files.writeString(directory.resolve(".bhealth-2"), "half");
    Files.setLastModifiedTime(stale, FileTime.from(Instant.now().minus(Duration.ofHours(2))));

    assertThat(spool.read(10)).isEqualTo(new Batch(List.of(), List.of(), false));
    assertThat(fresh).exists();
    assertThat(stale).doesNotExist();
  }

  @Test
  void everyAccountCanUseWhatItMakes() throws IOException {
    deliver(Samples.bare("n01", 1));

    assertThat(permissions(directory)).isEqualTo("rwxrwxrwx");
    assertThat(permissions(spool.read(1).deliveries().get(0).file())).isEqualTo("rw-r--r--");
  }

  @Test
  void aProbeLeavesNothingAndNamesAMissingSpool() throws IOException {
    spool.probe();

    assertThat(directory).isEmptyDirectory();
    assertThatThrownBy(new Spool(folder.resolve("unmounted"), key)::probe)
        .hasMessageEndingWith("unmounted does not exist");
  }

  private void deliver(Sample sample) throws IOException {
    spool.deliver(Spool.fileName(sample), spool.seal(sample));
  }

  private static String permissions(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }
}
