package io.bhealth.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CableIdTest {
  @ParameterizedTest
  @CsvSource({
    "MT2049VS01234, true",
    "CWKGA5026050337, true",
    "SN000001, true",
    "'', false",
    "N/A, false",
    "0000000000, false",
    "FFFFFFFF, false",
    "????????, false",
    "0123456789, false",
    "SN1234567890, false",
    "Not Specified, false"
  })
  void aPlaceholderIsNoSerialNumber(String serial, boolean unique) {
    assertThat(new CableId("Acme", "AOC", serial).isUnique()).isEqualTo(unique);
  }

  @Test
  void aPortIsTheSameWithAnotherCable() {
    PortName name = new PortName("mlx5_0", 1);
    PortId bare = new PortId(name, "0x1", null);
    assertThat(new PortId(name, "0x1", null, new CableId("Acme", "AOC", "MT77")))
        .isEqualTo(bare)
        .hasSameHashCodeAs(bare)
        .isNotEqualTo(new PortId(name, "0x2", null));
  }
}
