package io.bhealth.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedJsonTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 12 * 1024, 12 * 1024 + 1, 500_000})
  void bodiesWithAndWithoutTheDictionaryComeBack(int length) throws IOException {
    byte[] text = new byte[length];
    new Random(length).nextBytes(text);
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(plain)) {
      out.write(text);
    }
    assertThat(PackedJson.unpack(PackedJson.pack(text))).isEqualTo(text);
    assertThat(PackedJson.unpack(plain.toByteArray())).isEqualTo(text);
  }

  @Test
  void theDictionaryThatStoredBodiesNameIsUnchanged() {
    assertThat(HexFormat.of().formatHex(PackedJson.pack(new byte[0]), 2, 6)).isEqualTo("7640b23b");
  }

  @Test
  void aBodyCutShortIsRefused() {
    byte[] body = PackedJson.pack("{\"host\":\"n01\"}".getBytes(UTF_8));
    assertThatThrownBy(() -> PackedJson.unpack(Arrays.copyOf(body, body.length - 5)))
        .hasMessageContaining("damaged");
  }
}
