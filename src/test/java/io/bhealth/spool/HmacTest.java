package io.bhealth.spool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HmacTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 32, 63, 64, 65, 1000})
  void agreesWithTheJdkAtEveryKeyLength(int keyLength) throws Exception {
    Random random = new Random(keyLength);
    for (int bodyLength = 0; bodyLength < 200; bodyLength++) {
      byte[] key = bytes(random, keyLength);
      byte[] heading = bytes(random, random.nextInt(80));
      byte[] body = bytes(random, bodyLength);
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      mac.update(heading);

      assertThat(new Hmac(key).of(heading, body)).isEqualTo(mac.doFinal(body));
    }
  }

  private static byte[] bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
